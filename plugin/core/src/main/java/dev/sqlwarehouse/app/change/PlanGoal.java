package dev.sqlwarehouse.app.change;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.app.NodeSelector;
import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.change.Baseline;
import dev.sqlwarehouse.change.BuildPlan;
import dev.sqlwarehouse.change.ChangeSet;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.diagnostic.WorkFailed;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.report.change.PlanReport;
import dev.sqlwarehouse.run.Inspections;
import dev.sqlwarehouse.run.NodeResult;
import dev.sqlwarehouse.run.Planned;
import dev.sqlwarehouse.run.RunRequest;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.run.queue.Progress;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** Tells what a build would do to the project's schema, and fails where it would be refused. It writes nothing, and takes no lock. */
public record PlanGoal(
        ProjectLoader project,
        NodeSelector selector,
        Connector connector,
        BiFunction<Manifest, Set<String>, RunRequest> requests,
        ReportOutput output) {
    /** {@code followsBase} where the settings are a sandbox's, and may not place nodes as the base's own do. */
    public void execute(boolean followsBase) {
        Manifest own = connector.warmingUp(project::manifest);
        String schema = project.settings().schema();
        BuildPlan plan;
        try (Database database = connector.read()) {
            Baseline base = database.withSession(session -> Baseline.read(session, own, schema));
            base.warehouse().refuseIfSandbox(schema);
            if (followsBase) {
                base.refuseUnlessBuilt(own.project());
            }
            ChangeSet changes = database.withSession(session -> new ChangeSet(own, base, session));
            Map<String, Relation> moved = followsBase ? changes.placesInBase() : Map.of();
            Manifest manifest = moved.isEmpty()
                    ? own
                    : project.placing(moved).compile(Map.of()).manifest();
            Set<String> selected = withMissingAncestors(manifest, selector.pick(manifest), base.warehouse());
            Map<String, Planned> planned = new ConcurrentHashMap<>();
            // A dry run alters its picture of the warehouse, so it gets one of its own.
            WarehouseState state =
                    database.withSession(session -> WarehouseState.read(session, manifest, connector.stateSchema()));
            List<NodeResult> results = new Inspections(
                            requests.apply(manifest, selected), database, state, Progress.UNHEARD)
                    .dryRun(node -> planned.put(node.node().id(), node))
                    .run();
            plan = database.withSession(
                    session -> BuildPlan.of(session, manifest, selected, base, changes, planned, results));
        }
        output.write(new PlanReport(plan));
        if (!plan.refusals().isEmpty()) {
            throw new WorkFailed("The build would be refused:\n"
                    + plan.refusals().stream()
                            .limit(WarehouseException.MOST_PRINTED)
                            .map(BuildPlan.Message::text)
                            .collect(joining("\n")));
        }
    }

    private static Set<String> withMissingAncestors(Manifest manifest, Set<String> picked, WarehouseState warehouse) {
        return manifest.inOrder(manifest.dag().withAncestors(picked, Integer.MAX_VALUE)).stream()
                .filter(Node::runs)
                .filter(node ->
                        picked.contains(node.id()) || (node instanceof Buildable built && warehouse.isMissing(built)))
                .map(Node::id)
                .collect(toSet());
    }
}
