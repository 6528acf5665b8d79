package dev.sqlwarehouse.run.tests;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.Outcome;
import dev.sqlwarehouse.run.templates.NodeRenderer;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Runs the tests that decide whether a node is published. */
public final class OwnTests {
    /** Stops a build, and leaves any transaction, because a test has failed. */
    public static final class Failed extends WarehouseException {
        private static final long serialVersionUID = 1L;

        private Failed(String why) {
            super(why, "");
        }
    }

    private final Manifest manifest;
    private final Session session;
    private final List<Check> tests;
    private final DataTestRunner runner;
    private final NodeRenderer renderer;
    private final Clock clock;
    private final Map<String, NodeResult> results = new LinkedHashMap<>();
    private final Map<String, Long> countsBefore = new HashMap<>();
    private final List<Step> afterRollback = new ArrayList<>();

    public OwnTests(
            Manifest manifest,
            Session session,
            List<Check> tests,
            DataTestRunner runner,
            NodeRenderer renderer,
            Clock clock) {
        this.renderer = renderer;
        this.manifest = manifest;
        this.session = session;
        this.tests = tests;
        this.runner = runner;
        this.clock = clock;
    }

    public Collection<NodeResult> results() {
        return results.values();
    }

    public boolean readRows() {
        return tests.stream().anyMatch(DataTest.class::isInstance);
    }

    public void runUnitTests() {
        var unitTests = new UnitTestRunner(session, manifest, session::describe);
        run(UnitTest.class, Map.of(), unitTests::run);
        failIfAnyDid("so it was not built");
    }

    /** Counts the published rows for the tests that compare counts, before any hook or write changes them. */
    public void countBefore(boolean exists) {
        for (Check check : tests) {
            if (check instanceof DataTest test && test.comparesRowCounts()) {
                countsBefore.put(
                        test.id(),
                        exists
                                ? runner.countPublished((DataTest)
                                        renderer.render(session, test, SecondRenderings.Branches.BOTH, Map.of()))
                                : 0);
            }
        }
    }

    /** Tests the {@code preview} in place of the node, or else its relation. Returns the steps to publish along with it. */
    public List<Step> judge(Buildable node, Optional<String> preview, String consequence) {
        Map<String, String> previews = new HashMap<>();
        preview.ifPresent(rows -> {
            previews.put(node.id(), rows);
            // A source may be another name for the node's table.
            manifest.dag().childrenOf(node.id()).stream()
                    .filter(child -> manifest.node(child) instanceof Source)
                    .forEach(source -> previews.put(source, rows));
        });
        List<Step> remember = new ArrayList<>();
        afterRollback.clear();
        run(DataTest.class, previews, test -> {
            DataTestRunner.Verdict verdict =
                    runner.run(test, previews, Optional.ofNullable(countsBefore.get(test.id())));
            remember.addAll(verdict.remember());
            if (session.isInTransaction()) {
                afterRollback.addAll(runner.storingAgain(test));
            }
            return verdict.outcome();
        });
        failIfAnyDid(consequence);
        return remember;
    }

    /** Returns the steps that store the tests' bad rows again, once the transaction that stored them has been undone. */
    public List<Step> afterRollback() {
        return afterRollback;
    }

    private <C extends Check> void run(Class<C> kind, Map<String, String> previews, Function<C, Outcome> work) {
        for (Check test : tests.stream().filter(kind::isInstance).toList()) {
            NodeResult result = NodeResult.timed(
                    () -> renderer.latest(test),
                    clock,
                    () -> session.during(
                            Phase.TESTS,
                            () -> work.apply(kind.cast(
                                    renderer.render(session, test, SecondRenderings.Branches.BOTH, previews)))));
            results.put(test.id(), result);
            // An error ends the transaction, and the other tests would only report that.
            if (result.status() == Status.ERROR && session.isInTransaction()) {
                return;
            }
        }
    }

    private void failIfAnyDid(String consequence) {
        long failed = results.values().stream()
                .filter(result -> result.status().isFailure())
                .count();
        if (failed > 0) {
            throw new Failed("it failed " + Spelling.count(failed, "test") + ", " + consequence);
        }
    }
}
