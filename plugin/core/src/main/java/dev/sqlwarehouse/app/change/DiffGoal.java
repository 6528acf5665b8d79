package dev.sqlwarehouse.app.change;

import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.app.NodeSelector;
import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.change.RowComparison;
import dev.sqlwarehouse.change.Sandbox;
import dev.sqlwarehouse.change.TableDiff;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.report.change.DiffReport;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.state.Owners;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Compares what a sandbox has built with its base. A difference is no failure. */
public record DiffGoal(
        ProjectLoader project, NodeSelector selector, Connector connector, Sandbox sandbox, ReportOutput output) {
    public void execute() {
        Manifest manifest = project.manifest();
        List<Buildable> differing = manifest.stored(selector.pick(manifest)).stream()
                .filter(sandbox::takes)
                .toList();
        try (Database database = connector.read()) {
            WarehouseState warehouse =
                    database.withSession(session -> WarehouseState.read(session, manifest, connector.stateSchema()));
            Map<Boolean, List<Buildable>> built =
                    differing.stream().collect(Collectors.partitioningBy(node -> sandbox.holds(node, warehouse)));
            List<Buildable> held = built.getOrDefault(true, List.of());
            if (held.isEmpty()) {
                sandbox.refuseUnbuilt(List.copyOf(differing), warehouse);
            }
            List<TableDiff> tables = held.stream()
                    .map(node -> database.withSession(session -> compare(session, manifest, node)))
                    .toList();
            output.write(new DiffReport(
                    sandbox.schema(),
                    sandbox.base().schema(),
                    tables,
                    built.getOrDefault(false, List.of()).stream()
                            .map(Node::name)
                            .toList()));
        }
    }

    private TableDiff compare(Session session, Manifest manifest, Buildable node) {
        try {
            return new RowComparison(session, manifest, node)
                    .with(sandbox.base().built(node).map(Owners.Owner::relation));
        } catch (DatabaseException failure) {
            throw new WarehouseException(
                    node.info().location(),
                    "comparing " + node.relation() + " with the base failed: " + failure.getMessage(),
                    "leave it out with -Dexclude=" + node.name());
        }
    }
}
