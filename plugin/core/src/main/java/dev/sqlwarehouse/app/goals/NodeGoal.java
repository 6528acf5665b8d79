package dev.sqlwarehouse.app.goals;

import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.app.NodeSelector;
import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.diagnostic.WorkFailed;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.run.queue.Progress;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Runs a goal on selected nodes: it compiles, selects, hands them to its executor, and alerts. */
public record NodeGoal(
        ProjectLoader project,
        NodeSelector selector,
        Connector connector,
        NodeExecutor executor,
        Alerts alerts,
        Progress listener,
        Log log) {
    public void execute() {
        execute(selector::pick);
    }

    /** Runs the goal on what {@code pick} selects, and fails if a node did. */
    void execute(Function<Manifest, Set<String>> pick) {
        NodeExecutor.Report report;
        try {
            Manifest manifest = compile();
            report = executor.run(manifest, pick.apply(manifest), listener);
        } catch (RuntimeException thrown) {
            alerts.failed(WarehouseException.of(thrown).getMessage(), List.of());
            throw thrown;
        }
        if (!report.succeeded()) {
            alerts.failed(report.verdict(), report.results());
            throw new WorkFailed(report.verdict());
        }
        if (!report.recovered().isEmpty()) {
            alerts.recovered(report.summary());
        }
        log.info(report.summary());
    }

    public Manifest compile() {
        return connector.warmingUp(project::manifest);
    }
}
