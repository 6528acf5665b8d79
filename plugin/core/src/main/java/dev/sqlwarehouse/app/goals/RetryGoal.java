package dev.sqlwarehouse.app.goals;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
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
        Connector connector,
        String project,
        Set<String> givenFlags,
        Function<Map<String, String>, NodeGoal> withFlags,
        Log log) {

    public void execute() {
        RunHistory.Run last;
        try (Database database = connector.read()) {
            RunHistory history = database.withSession(session -> new RunHistory(
                    session,
                    new StateSchema(
                            session, connector.stateSchema(), session.catalog().list(Set.of(connector.stateSchema()))),
                    project));
            // A watch tries again by itself, and its cycles would otherwise hide the run that is meant.
            last = history.lastRunBesides(Goal.WATCH.toString()).orElse(history.lastRun());
        }
        Set<String> unfinished = last.entries().stream()
                .filter(entry -> !entry.status().isSuccess() && !entry.kind().equals(RunHistory.HOOK))
                .map(RunHistory.Entry::nodeId)
                .collect(toSet());
        if (unfinished.isEmpty()) {
            log.info("Nothing to retry: " + whyNothing(last));
            return;
        }
        Map<String, String> arguments = last.arguments().flags();
        for (String name : last.arguments().withheld()) {
            if (!givenFlags.contains(name)) {
                throw new WarehouseException(
                        "the last run had -D" + name + ", whose value holds a secret and so was not kept",
                        "give that flag again");
            }
        }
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

    private static String whyNothing(RunHistory.Run last) {
        if (last.entries().isEmpty()) {
            return "no run is recorded";
        }
        return last.entries().stream().allMatch(entry -> entry.status().isSuccess())
                ? "the last run succeeded"
                : "only on-run-end failed, which runs again with any build";
    }
}
