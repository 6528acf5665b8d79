package dev.sqlwarehouse.run;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.state.RunHistory;
import dev.sqlwarehouse.state.position.RunArguments;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds a run to the history. {@code arguments} are the flags that {@code retry} repeats. */
public record RunRecorder(String goal, RunArguments arguments, Secrets secrets, Log log) {
    /** {@code hooks} are the entries of the project's hooks that ran before the nodes. */
    void record(
            Database database,
            RunHistory history,
            Manifest manifest,
            List<RunHistory.Entry> hooks,
            List<NodeResult> results) {
        List<RunHistory.Entry> entries = results.stream()
                .map(result -> new RunHistory.Entry(
                        result.node().id(),
                        result.node().kind().word(),
                        result.status(),
                        result.started(),
                        result.took(),
                        result.outcome().rows().orElse(-1),
                        secrets.mask(result.outcome().detail()
                                + (result.outcome().message().isEmpty()
                                        ? ""
                                        : "\n" + result.outcome().message())),
                        result.node().info().fingerprint(),
                        result.node() instanceof UnitTest test
                                ? manifest.node(test.modelId()).info().fingerprint()
                                : "",
                        result.phases()))
                .toList();
        add(database, history, Stream.concat(hooks.stream(), entries.stream()).toList());
    }

    /** Describes one of the project's own hooks, which has just ended. */
    RunHistory.Entry hook(
            Manifest manifest, String name, Instant started, Instant ended, Optional<WarehouseException> failure) {
        return new RunHistory.Entry(
                RunHistory.HOOK + "." + manifest.project() + "." + name,
                RunHistory.HOOK,
                failure.isPresent() ? Status.ERROR : Status.SUCCESS,
                started,
                Duration.between(started, ended),
                -1,
                failure.map(cause -> secrets.mask("\n" + cause.getMessage())).orElse(""),
                "",
                "",
                Map.of());
    }

    /** Adds a hook to the run, with the nodes that its failure kept from running. */
    void recordHook(Database database, RunHistory history, RunHistory.Entry hook, List<Node> unrun) {
        String name = hook.nodeId().substring(hook.nodeId().lastIndexOf('.') + 1);
        add(
                database,
                history,
                Stream.concat(
                                Stream.of(hook),
                                unrun.stream()
                                        .map(node -> new RunHistory.Entry(
                                                node.id(),
                                                node.kind().word(),
                                                Status.SKIPPED,
                                                hook.started(),
                                                Duration.ZERO,
                                                -1,
                                                name + " failed",
                                                node.info().fingerprint(),
                                                "",
                                                Map.of())))
                        .toList());
    }

    private void add(Database database, RunHistory history, List<RunHistory.Entry> entries) {
        try {
            database.useSession(session -> database.inTurn(session, "the run history", () -> {
                history.record(session, goal, arguments, entries, !database.excludesOthers());
                return entries;
            }));
        } catch (WarehouseException failure) {
            log.warn("The run could not be added to the history, so state: and retry will not know of it: "
                    + failure.getMessage());
        }
    }
}
