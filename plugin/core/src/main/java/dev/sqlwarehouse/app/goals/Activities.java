package dev.sqlwarehouse.app.goals;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.app.goals.Activity.Access;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.report.Artifacts;
import dev.sqlwarehouse.run.Inspections;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.Planned;
import dev.sqlwarehouse.run.RunRecorder;
import dev.sqlwarehouse.run.Runner;
import dev.sqlwarehouse.run.WarehouseState;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Puts together what each goal does with its selected nodes. */
public record Activities(Workloads workloads, RunRecorder recorder, Artifacts artifacts, Log log) {
    public Activity of(Goal goal, boolean dryRun) {
        return switch (goal) {
            case CHECK -> planning(goal, planned -> {});
            case AUDIT ->
                new Activity(
                        Access.HOLDS_ALL,
                        (work, warehouse) -> work,
                        (request, database, warehouse, progress) ->
                                new Inspections(request, database, warehouse, progress).audit(),
                        writingArtifacts(goal));
            case FRESHNESS ->
                new Activity(
                        Access.READS,
                        (work, warehouse) -> work,
                        (request, database, warehouse, progress) ->
                                new Inspections(request, database, warehouse, progress).freshness(),
                        writingArtifacts(goal));
            default -> dryRun ? planning(goal, this::print) : building(goal);
        };
    }

    private Activity building(Goal goal) {
        return new Activity(
                Access.BUILDS,
                goal == Goal.TEST ? workloads::deferring : withAncestors(goal, false),
                (request, database, warehouse, progress) -> new Runner(
                        request, database, workloads.start(database, request, warehouse), recorder, progress),
                goal == Goal.DEV ? this::printFirstRows : writingArtifacts(goal));
    }

    private Activity planning(Goal goal, Consumer<Planned> listener) {
        return new Activity(
                Access.PLANS,
                withAncestors(goal, true),
                (request, database, warehouse, progress) ->
                        new Inspections(request, database, warehouse, progress).dryRun(listener),
                (database, manifest, selected, results, took) -> {});
    }

    private BiFunction<Workload, WarehouseState, Workload> withAncestors(Goal goal, boolean dryRun) {
        return (work, warehouse) -> {
            Workload readable = workloads.deferring(work, warehouse);
            return workloads.withMissingAncestors(
                    goal == Goal.DEV ? workloads.withoutReadersOfUnrun(readable, warehouse, goal) : readable,
                    warehouse,
                    dryRun);
        };
    }

    private Activity.Delivery writingArtifacts(Goal goal) {
        return (database, manifest, selected, results, took) ->
                artifacts.write(manifest, goal.toString(), results, took);
    }

    private void printFirstRows(
            Database database, Manifest manifest, Set<String> selected, List<NodeResult> results, Duration took) {
        Set<String> built = results.stream()
                .filter(result -> result.status().isSuccess())
                .map(result -> result.node().id())
                .filter(selected::contains)
                .collect(toSet());
        database.useSession(session -> FirstRows.print(session, manifest.stored(built), log));
    }

    private void print(Planned planned) {
        log.info("-- " + planned.node().name() + "\n"
                + planned.statements().stream().map(sql -> sql.strip() + "\n;").collect(joining("\n")));
    }
}
