package dev.sqlwarehouse.app.change;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.app.NodeSelector;
import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.change.Sandbox;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.materialize.HistoryGuard;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.LogicChanges;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Publisher;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.ScratchNames;
import dev.sqlwarehouse.materialize.plan.SessionStaging;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.snapshot.Rewind;
import dev.sqlwarehouse.report.rows.RowFormat;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.sql.Relation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Shows, or makes, snapshots as they stood at an instant. */
public record RewindGoal(
        ProjectLoader project,
        NodeSelector selector,
        Connector connector,
        Optional<Sandbox> sandbox,
        RunOptions options,
        Log log) {
    public void execute(Settings settings) {
        Instant to = settings.instant(Setting.TO)
                .orElseThrow(() -> new WarehouseException(
                        "rewind needs the instant to go back to",
                        "pass one such as -Dto=2024-01-31T06:00, which is in UTC without an offset"));
        if (!settings.isChosen(Setting.SELECT)) {
            throw new WarehouseException("rewind needs to be told which snapshot", "pass -Dselect=SNAPSHOT");
        }
        Manifest manifest = connector.warmingUp(project::manifest);
        Set<String> picked = selector.pick(manifest);
        List<Snapshot> snapshots = manifest.all(Snapshot.class).stream()
                .filter(node -> picked.contains(node.id()))
                .toList();
        if (snapshots.isEmpty()) {
            throw new WarehouseException(
                    "the selection holds no snapshot", "name one; an incremental model is rebuilt with -DfullRefresh");
        }
        boolean applies = settings.flag(Setting.APPLY) && !settings.flag(Setting.DRY_RUN);
        try (Database database = applies ? connector.write(manifest, Goal.REWIND) : connector.read()) {
            database.useSession(session -> rewind(database, session, manifest, snapshots, to, applies));
        }
    }

    private void rewind(
            Database database,
            Session session,
            Manifest manifest,
            List<Snapshot> snapshots,
            Instant to,
            boolean applies) {
        WarehouseState warehouse = WarehouseState.read(session, manifest, connector.stateSchema());
        refuseOthers(snapshots, warehouse);
        var catalog = new Catalog(session, warehouse.listing(), List.of(), List.of());
        List<Step> steps = new ArrayList<>();
        List<Runnable> afterwards = new ArrayList<>();
        for (Snapshot snapshot : snapshots) {
            try (StagingArea staging =
                    new SessionStaging(session, snapshot.storage(), new ScratchNames(connector.stateSchema()), log)) {
                BuildTarget target = warehouse.target(snapshot, catalog, staging);
                HistoryGuard.check(target, options, catalog);
                var rewind = new Rewind(target, snapshot, options, warehouse.positions(), catalog, to);
                Rewind.Effect effect = rewind.effect();
                tell(snapshot, to, effect);
                if (rewind.goesByDates()) {
                    log.info(
                            "Versions that dbt or an earlier release wrote count by their dates, since it is not known when they were recorded");
                }
                if (!effect.isNone()) {
                    Relation backup = rewind.backup(connector.stateSchema());
                    // Without transactions, readers are told first: one that hears of it in vain is only rebuilt or
                    // warned.
                    steps.add(warehouse.positions().lastRewind(snapshot.id()).save(Optional.of(options.now())));
                    steps.addAll(rewind.steps(backup));
                    afterwards.add(() -> tellDone(manifest, snapshot, backup));
                }
            }
        }
        if (applies && !steps.isEmpty()) {
            if (!warehouse.hasSchema(connector.stateSchema())) {
                session.writer().createSchema(connector.stateSchema());
            }
            warehouse.positions().prepare(session);
            new Publisher(session, database, catalog, warehouse.positions()).publish(Plan.withoutPreview(steps));
            afterwards.forEach(Runnable::run);
        } else if (!steps.isEmpty()) {
            log.info("Nothing was written; pass -Dapply to do this");
        }
    }

    private void refuseOthers(List<Snapshot> snapshots, WarehouseState warehouse) {
        if (sandbox.isEmpty()) {
            warehouse.refuseIfSandbox(project.settings().schema());
            return;
        }
        snapshots.stream().filter(snapshot -> !sandbox.get().takes(snapshot)).forEach(snapshot -> {
            throw new WarehouseException(
                    snapshot.name() + " is read from the base, which a sandbox never writes",
                    "rewind it there, without -Dbase");
        });
        sandbox.get().refuseUnbuilt(List.copyOf(snapshots), warehouse);
    }

    private void tell(Snapshot snapshot, Instant to, Rewind.Effect effect) {
        log.info(String.format(
                Locale.ROOT,
                "%s as of %s: %s to remove, %,d to open again, %,d to leave",
                snapshot.relation(),
                to,
                Spelling.count(effect.removed(), "version"),
                effect.reopened(),
                effect.unchanged()));
        if (!effect.isNone()) {
            log.info(RowFormat.TABLE.print(effect.columns(), effect.sample()));
        }
    }

    private void tellDone(Manifest manifest, Snapshot snapshot, Relation backup) {
        log.info("Rewound " + snapshot.relation() + "; the rows that were removed or altered are kept in " + backup);
        List<Buildable> below =
                manifest.stored(manifest.dag().withDescendants(List.of(snapshot.id()), Integer.MAX_VALUE)).stream()
                        .filter(node -> !node.id().equals(snapshot.id()) && node.kind() != NodeKind.VIEW)
                        .toList();
        if (!below.isEmpty()) {
            log.info("What reads it follows with mvn warehouse:run -Dselect=" + snapshot.name() + "+");
        }
        String keeping = below.stream()
                .filter(node -> node.kind().keepsHistory()
                        && (!(node instanceof Model model)
                                || LogicChanges.mayKeepRewoundRows(manifest, model, snapshot)))
                .map(Node::name)
                .collect(joining(", "));
        if (!keeping.isEmpty()) {
            log.warn("These may keep rows from what was taken back: " + keeping
                    + ". Rebuild an incremental model with -DfullRefresh, and rewind a snapshot too.");
        }
    }
}
