package dev.sqlwarehouse.materialize;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.ingest.seed.SeedTable;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.Seed;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.dynamic.DynamicPlanner;
import dev.sqlwarehouse.materialize.incremental.IncrementalPlanner;
import dev.sqlwarehouse.materialize.incremental.IncrementalStart;
import dev.sqlwarehouse.materialize.incremental.MicrobatchPlanner;
import dev.sqlwarehouse.materialize.mirror.MirrorPlanner;
import dev.sqlwarehouse.materialize.mirror.Mirrors;
import dev.sqlwarehouse.materialize.pipe.LandingTable;
import dev.sqlwarehouse.materialize.pipe.PipeLoader;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Round;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.schema.ConstraintPlanner;
import dev.sqlwarehouse.materialize.schema.ContractChecks;
import dev.sqlwarehouse.materialize.schema.IndexPlanner;
import dev.sqlwarehouse.materialize.snapshot.SnapshotPlanner;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Picks the planner for a node, and adds what every kind shares: the contract and the indexes. */
public record Planner(RunOptions options, Planning planning, Mirrors mirrors) {

    /** {@code tested} asks for plans with a preview, even where publishing directly would be cheaper. */
    public List<Round> rounds(BuildTarget start, boolean tested) {
        HistoryGuard.check(start, options, planning.catalog());
        List<Round> own = start.node() instanceof Model model
                        && model.materialization() instanceof Materialization.Microbatch microbatch
                ? new MicrobatchPlanner(start, model, microbatch, options, planning)
                        .rounds(
                                start,
                                tested
                                        || !model.storage()
                                                .contract()
                                                .constraints()
                                                .isEmpty())
                : List.of(target -> planOnce(target, tested));
        return own.stream()
                .<Round>map(round -> target -> complete(target, round.plan(target)))
                .toList();
    }

    /** Returns what {@code is_incremental()} is for this build. */
    public boolean isIncremental(BuildTarget start) {
        return start.node() instanceof Model model
                && model.materialization() instanceof Materialization.Accumulating table
                && !IncrementalStart.of(start, model, table.upkeep(), options, planning)
                        .afresh();
    }

    /** Returns which of a template's branches this build runs. The later batches of a microbatch's first build are incremental. */
    public SecondRenderings.Branches branches(BuildTarget start) {
        if (isIncremental(start)) {
            return SecondRenderings.Branches.INCREMENTAL;
        }
        return start.node() instanceof Model model && model.materialization() instanceof Materialization.Microbatch
                ? SecondRenderings.Branches.BOTH
                : SecondRenderings.Branches.FULL;
    }

    /** Returns another way to build a node, or to learn why it fails, where the engine may have refused only the statements that the plugin made of its query. */
    public Optional<Round> fallback(Buildable node, Dialect dialect, DatabaseException failure) {
        if (failure.kind() == DatabaseException.Kind.REJECTED
                && node instanceof Model model
                && model.materialization() instanceof Materialization.Dynamic dynamic) {
            return Optional.of(target -> complete(
                    target,
                    new DynamicPlanner(target, model, dynamic, planning, options, true)
                            .plan(Optional.of(failure.getMessage()))));
        }
        if (failure.kind() == DatabaseException.Kind.REJECTED
                && node instanceof Model model
                && node.kind() == NodeKind.VIEW) {
            String query = model.query().text();
            String tied = forAnySession(dialect, query);
            return tied.equals(query)
                    ? Optional.empty()
                    : Optional.of(target -> {
                        throw whyViewFailed(target, query, tied, failure);
                    });
        }
        return Optional.empty();
    }

    private Plan complete(BuildTarget target, Plan own) {
        boolean wasOtherKind =
                target.builtAs().filter(kind -> kind != target.node().kind()).isPresent();
        Plan plan = wasOtherKind
                ? own.precededBy(planning.dropSideTables(target.relation(), target.dialect(), List.of()))
                : own;
        boolean view = target.node().kind() == NodeKind.VIEW;
        String rows = view
                ? SqlText.nested(target.node().queries().get(0).text())
                : plan.preview().orElse(target.sql());
        ContractChecks.enforce(target, rows);
        return new ConstraintPlanner(target, planning.positions(), rows)
                .addTo(view ? plan : new IndexPlanner(target).addTo(plan));
    }

    private Plan planOnce(BuildTarget target, boolean tested) {
        if (target.node() instanceof Seed seed) {
            return seed(target, seed);
        }
        if (target.node() instanceof Pipe pipe) {
            return pipe.isMirror()
                    ? new MirrorPlanner(target, pipe, planning, options, mirrors).plan()
                    : landingTable(target, pipe);
        }
        if (target.node() instanceof Snapshot snapshot) {
            return new SnapshotPlanner(target, snapshot, options, planning).plan();
        }
        Model model = (Model) target.node();
        if (model.materialization() instanceof Materialization.Incremental incremental) {
            return new IncrementalPlanner(target, model, incremental, planning).plan(options);
        }
        if (model.materialization() instanceof Materialization.Dynamic dynamic) {
            return new DynamicPlanner(target, model, dynamic, planning, options, tested).plan(Optional.empty());
        }
        String query = model.query().text();
        if (model.materialization() instanceof Materialization.View) {
            return new Plan(
                    List.of(target.replace(
                            RelationKind.VIEW, forAnySession(target.dialect(), query), Optional.empty())),
                    Optional.of(SqlText.nested(query)),
                    OptionalLong.empty(),
                    "",
                    List.of());
        }
        return !tested && target.takesUnstagedRows()
                ? Plan.withoutPreview(List.of(target.replace(RelationKind.TABLE, query, Optional.empty())))
                : target.replaceWith(target.staging().stageReplacement(query));
    }

    private String forAnySession(Dialect dialect, String query) {
        return dialect.functions(options.zones().session()).forAnySession(query);
    }

    /** The query as it was written is tried first, so that a mistake in it is reported in the user's own words. */
    private static RuntimeException whyViewFailed(
            BuildTarget target, String query, String tied, DatabaseException failure) {
        target.staging().describe(query);
        try {
            target.staging().describe(tied);
            return failure;
        } catch (DatabaseException ofTied) {
            ofTied.rethrowUnlessRejected();
            return new WarehouseException(
                    target.node().info().location(),
                    "a sql.* helper for dates stands where this view cannot hold it to warehouse.timeZone,"
                            + " so its value would follow the zone of whoever reads the view",
                    "compute the helper's argument in a subquery, group by the helper itself, or make the model a table");
        }
    }

    private static Plan seed(BuildTarget target, Seed seed) {
        SeedTable table = SeedTable.read(seed.file(), seed.info().location().path(), seed.options());
        target.refuseUnstorable(table.columns());
        return target.replaceWith(target.staging().stageReplacement(table.columns(), table.rows(), table.rowCount()))
                .warning(table.notes());
    }

    /** Makes the table ready. The records themselves are loaded by {@link PipeLoader}. */
    private static Plan landingTable(BuildTarget target, Pipe pipe) {
        List<Column> columns =
                PipeLoader.targetColumns(pipe.target().info().properties().columns());
        target.refuseUnstorable(columns);
        return LandingTable.plan(target, columns).lookingUpBy(List.of(Planning.LOAD_ID));
    }

    /** Returns why an incremental model would give up the table that it has. */
    public Optional<String> whyRebuilt(BuildTarget start) {
        return start.holdsTable()
                        && start.node() instanceof Model model
                        && model.materialization() instanceof Materialization.Accumulating table
                ? IncrementalStart.of(start, model, table.upkeep(), options, planning)
                        .rebuild()
                : Optional.empty();
    }
}
