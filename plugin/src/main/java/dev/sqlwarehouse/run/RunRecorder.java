package dev.sqlwarehouse.run;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.state.RunHistory;
import java.util.List;

/** Adds a run to the history. {@code arguments} are the flags that {@code retry} repeats. */
public record RunRecorder(String goal, Position arguments, Secrets secrets, Log log) {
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
        try {
            database.useSession(session -> history.record(session, goal, arguments, entries));
        } catch (WarehouseException failure) {
            log.warn("The run could not be added to the history, so state: and retry will not know of it: "
                    + failure.getMessage());
        }
    }
}
