package dev.sqlwarehouse.run;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.manifest.config.Hooks;
import dev.sqlwarehouse.run.tests.OwnTests;
import dev.sqlwarehouse.state.Positions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Runs the hooks of one build, each inside or outside the transaction of its rows, and remembers what they attach to its table. */
final class BuildHooks {
    private final Session session;
    private final Buildable node;
    private final OwnTests tests;
    private final HookRunner runner;
    private final Predicate<Hook> decidesRowsBefore;
    private final Predicate<Hook> decidesRowsAfter;
    private final Positions.Entry<Set<Attachment>> attachments;
    private final Hooks all;

    BuildHooks(
            Session session,
            Buildable node,
            Hooks written,
            OwnTests tests,
            HookRunner runner,
            Manifest manifest,
            Positions positions) {
        this.session = session;
        this.node = node;
        this.tests = tests;
        this.runner = runner;
        this.decidesRowsBefore = manifest.shapesRowsOf(node, true);
        this.decidesRowsAfter = manifest.shapesRowsOf(node, false);
        this.attachments = positions.hookAttachments(node.relation());
        this.all = new Hooks(
                written.before(),
                written.after().stream()
                        .flatMap(hook -> hook.splitAround(node.relation()).stream())
                        .toList());
    }

    /** Refuses, before any write, a hook that a sandbox can neither run nor leave out. */
    void prepare() {
        runner.refuseUnconfined(all, decidesRowsBefore, decidesRowsAfter);
        if (all.changeSession()) {
            session.retire();
        }
    }

    /** Returns the hooks that run apart from any round's transaction. */
    Hooks outside() {
        return session.dialect().hasTransactions() ? all.only(false) : all;
    }

    /** Returns the hooks that commit with a round: pre-hooks with the first, and post-hooks with the last. */
    Hooks inside(int round, int rounds) {
        Hooks inside = session.dialect().hasTransactions() ? all.only(true) : Hooks.NONE;
        return new Hooks(round == 0 ? inside.before() : List.of(), round == rounds - 1 ? inside.after() : List.of());
    }

    /** Returns the indexes, constraints and triggers that earlier runs of the hooks made. */
    Set<Attachment> attached() {
        return attachments.get();
    }

    void runBefore(Hooks hooks) {
        runner.run(hooks.before(), decidesRowsBefore);
    }

    /** Runs post-hooks, and returns the step, if one is needed, that records what they have attached. */
    List<Step> runAfter(Hooks hooks, String consequenceOfFailedTest) {
        Set<Attachment> recorded = attached();
        if (hooks.after().isEmpty() && recorded.isEmpty()) {
            return List.of();
        }
        Set<Attachment> before = session.catalog().attachments(node.relation());
        for (Hook hook : hooks.after()) {
            // No rollback takes back an export, so the rows are tested as they stand just before it.
            if (tests.readRows() && hook.mayExportRowsOf(node.relation())) {
                tests.judge(node, Optional.empty(), consequenceOfFailedTest);
            }
            runner.run(List.of(hook), decidesRowsAfter);
        }
        return attachments.saveIfChanged(session.catalog().attachments(node.relation()).stream()
                .filter(name -> recorded.contains(name) || !before.contains(name))
                .collect(toSet()));
    }
}
