package dev.sqlwarehouse.materialize;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.Materialization;
import dev.sqlwarehouse.compile.Model;
import dev.sqlwarehouse.compile.Pipe;
import dev.sqlwarehouse.compile.Seed;
import dev.sqlwarehouse.compile.Snapshot;
import dev.sqlwarehouse.compile.Storage;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.ingest.SeedTable;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Picks the planner for a node, and adds what every kind shares: the contract and the indexes. */
public record Planner(RunOptions options, Upstream upstream) {
    /** One publish. Most nodes have one; a microbatch model has one for each batch. */
    public interface Round {
        Plan plan(Site site);
    }

    /** {@code tested} asks for plans with a preview, even where publishing directly would be cheaper. */
    public List<Round> rounds(Site start, boolean tested) {
        Protection.check(start, options);
        List<Round> own = start.node() instanceof Model model
                        && model.materialization() instanceof Materialization.Microbatch microbatch
                ? new MicrobatchPlanner(start, model, microbatch, options, upstream).rounds()
                : List.of(site -> planOnce(site, tested));
        List<Round> rounds = new ArrayList<>(own);
        rounds.set(0, site -> complete(site, own.get(0).plan(site)));
        return rounds;
    }

    private static Plan complete(Site site, Plan plan) {
        boolean view = site.node().kind().equals("view");
        Contracts.enforce(
                site,
                view
                        ? SqlText.nested(site.node().queries().get(0).sql())
                        : plan.preview().orElse(site.sql()));
        return view ? plan : new Indexes(site).addTo(plan);
    }

    private Plan planOnce(Site site, boolean tested) {
        if (site.node() instanceof Seed seed) {
            return seed(site, seed);
        }
        if (site.node() instanceof Pipe pipe) {
            return landingTable(site, pipe);
        }
        if (site.node() instanceof Snapshot snapshot) {
            return new SnapshotPlanner(site, snapshot, options).plan();
        }
        Model model = (Model) site.node();
        if (model.materialization() instanceof Materialization.Incremental incremental) {
            return new IncrementalPlanner(site, model, incremental, upstream).plan(options);
        }
        if (model.materialization() instanceof Materialization.Dynamic dynamic) {
            return new DynamicPlanner(site, model, dynamic, upstream).plan(options);
        }
        String query = model.query().sql();
        if (model.materialization() instanceof Materialization.View) {
            return Plan.unseen(site.replace(RelationKind.VIEW, query, Optional.empty()));
        }
        return !tested && needsNoStage(site)
                ? Plan.unseen(site.replace(RelationKind.TABLE, query, Optional.empty()))
                : site.replaceWith(site.bench().stageReplacement(query));
    }

    // A view in the table's way must not go before the rows are there, and indexes and contracts are checked on staged
    // rows.
    private static boolean needsNoStage(Site site) {
        Storage storage = site.node().storage();
        return site.dialect().replacesTableFromQuery()
                && storage.options().indexes().isEmpty()
                && storage.aftercare().contract().isEmpty()
                && site.occupant()
                        .map(present -> site.holdsTable() && present.indexes().isEmpty())
                        .orElse(true);
    }

    private static Plan seed(Site site, Seed seed) {
        SeedTable table = SeedTable.read(seed.file(), seed.info().location().path(), seed.options());
        refuseUnstorable(site, table.columns());
        return site.replaceWith(site.bench().stageReplacement(table.columns(), table.rows(), table.rowCount()))
                .warning(table.notes());
    }

    /** Makes the table ready. The records themselves are loaded by {@link PipeLoader}. */
    private static Plan landingTable(Site site, Pipe pipe) {
        List<Column> columns =
                PipeLoader.targetColumns(pipe.target().info().properties().columns());
        refuseUnstorable(site, columns);
        Optional<String> cursor = Optional.of(Upstream.LOAD_ID);
        if (!site.holdsTable()) {
            return site.replaceWith(site.bench().stageReplacement(site.dialect().noRows(columns)))
                    .lookingUpBy(cursor);
        }
        List<Column> stored = site.storedColumns();
        List<Column> missing = columns.stream()
                .filter(column -> Column.find(stored, column.name()).isEmpty())
                .toList();
        List<Step> steps = missing.isEmpty()
                ? List.of()
                : List.of(new Step.AddColumns(
                        site.relation(), missing, site.occupant().orElseThrow()));
        String widened = missing.stream()
                .map(column -> ", " + site.dialect().cast("null", column.type()) + " as " + column.quoted())
                .collect(joining());
        return Plan.of(steps, "(select t.*" + widened + " from " + site.sql() + " as t)", 0)
                .lookingUpBy(cursor);
    }

    private static void refuseUnstorable(Site site, List<Column> columns) {
        for (Column column : columns) {
            if (column.name().getBytes(StandardCharsets.UTF_8).length
                    > site.dialect().longestName()) {
                throw new WarehouseException(
                        "the column name '" + column.name() + "' is longer than the engine's limit of "
                                + site.dialect().longestName() + " bytes",
                        "shorten it");
            }
            if (!site.dialect().canStore(column.type())) {
                throw site.refusal(
                        "column_types",
                        "the engine cannot store '" + column.name() + "' as "
                                + column.type().standardName(),
                        "use timestamp(6), or varchar to keep every digit");
            }
        }
    }
}
