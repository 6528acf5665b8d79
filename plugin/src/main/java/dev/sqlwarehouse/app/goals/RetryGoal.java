package dev.sqlwarehouse.app.goals;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.state.RunHistory;
import dev.sqlwarehouse.state.StateSchema;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Runs again what failed or was skipped in the last run, with that run's vars and flags. */
public record RetryGoal(
        Connector connector, String project, Function<Map<String, String>, NodeGoal> withFlags, Log log) {
    public void execute() {
        RunHistory.Run last;
        try (Database database = connector.read()) {
            last = database.withSession(session -> new RunHistory(
                            session,
                            new StateSchema(
                                    session, connector.stateSchema(), session.list(Set.of(connector.stateSchema()))),
                            project)
                    .lastRun());
        }
        Set<String> unfinished = last.entries().stream()
                .filter(entry -> !entry.status().isSuccess())
                .map(RunHistory.Entry::nodeId)
                .collect(toSet());
        if (unfinished.isEmpty()) {
            log.info("Nothing to retry: "
                    + (last.entries().isEmpty() ? "no run is recorded" : "the last run succeeded"));
            return;
        }
        Map<String, String> arguments = last.arguments().values();
        log.info("Retrying warehouse:" + last.goal()
                + new TreeMap<>(arguments)
                        .entrySet().stream().map(flag -> " -D" + flag).collect(joining()));
        // The tests that a held-back node passed must still see its new rows.
        Set<String> ran = last.entries().stream().map(RunHistory.Entry::nodeId).collect(toSet());
        withFlags
                .apply(arguments)
                .execute(manifest -> manifest.nodes().values().stream()
                        .filter(node -> unfinished.contains(node.id())
                                || (ran.contains(node.id())
                                        && node instanceof Check test
                                        && test.owner()
                                                .filter(unfinished::contains)
                                                .isPresent()))
                        .map(Node::id)
                        .collect(toSet()));
    }
}
