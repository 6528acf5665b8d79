package dev.sqlwarehouse.run;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.state.RunHistory;
import dev.sqlwarehouse.state.position.RunArguments;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Adds a run to the history. {@code arguments} are the flags that {@code retry} repeats. */
public record RunRecorder(String goal, RunArguments arguments, Secrets secrets, Log log) {
    void record(Database database, RunHistory history, List<NodeResult> results) {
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
                        result.node().info().fingerprint()))
                .toList();
        add(database, history, entries);
    }

    /** Adds to the run that one of the project's own hooks failed, and so kept these nodes from running. */
    void recordHook(
            Database database,
            RunHistory history,
            Manifest manifest,
            String hook,
            WarehouseException failure,
            List<Node> unrun) {
        Instant now = Instant.now();
        List<RunHistory.Entry> entries = new ArrayList<>();
        entries.add(new RunHistory.Entry(
                RunHistory.HOOK + "." + manifest.project() + "." + hook,
                RunHistory.HOOK,
                Status.ERROR,
                now,
                Duration.ZERO,
                -1,
                secrets.mask("\n" + failure.getMessage()),
                ""));
        unrun.forEach(node -> entries.add(new RunHistory.Entry(
                node.id(),
                node.kind().word(),
                Status.SKIPPED,
                now,
                Duration.ZERO,
                -1,
                hook + " failed",
                node.info().fingerprint())));
        add(database, history, entries);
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
