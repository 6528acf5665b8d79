package dev.sqlwarehouse.app;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.compile.Check;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.run.Status;
import dev.sqlwarehouse.state.RunHistory;
import dev.sqlwarehouse.state.StateSchema;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Runs again what failed or was skipped in the last run, with that run's vars and flags. */
record RetryGoal(Workspace workspace) {
    void execute() {
        RunHistory.Run last;
        try (Database database = workspace.read()) {
            last = database.withSession(session -> new RunHistory(
                            session,
                            new StateSchema(
                                    session, workspace.stateSchema(), session.list(Set.of(workspace.stateSchema()))),
                            workspace.project())
                    .lastRun());
        }
        Set<String> unfinished = last.entries().stream()
                .filter(entry -> Status.of(entry.status()).isFailure() || Status.of(entry.status()) == Status.SKIPPED)
                .map(RunHistory.Entry::nodeId)
                .collect(toSet());
        if (unfinished.isEmpty()) {
            workspace
                    .log()
                    .info("Nothing to retry: "
                            + (last.entries().isEmpty() ? "no run is recorded" : "the last run succeeded"));
            return;
        }
        Map<String, String> arguments = last.arguments().values();
        workspace
                .log()
                .info("Retrying warehouse:" + last.goal()
                        + new TreeMap<>(arguments)
                                .entrySet().stream().map(flag -> " -D" + flag).collect(joining()));
        // The tests that a held-back node passed must still see its new rows.
        Set<String> ran = last.entries().stream().map(RunHistory.Entry::nodeId).collect(toSet());
        new NodeGoal(workspace.defaultingTo(arguments), Goal.RETRY)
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
