package dev.sqlwarehouse.materialize;

import dev.sqlwarehouse.compile.Materialization;
import dev.sqlwarehouse.compile.Model;
import dev.sqlwarehouse.compile.Seed;
import dev.sqlwarehouse.compile.Snapshot;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.ingest.SeedTable;
import dev.sqlwarehouse.sql.Column;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Picks the planner for a node. */
public final class Planner {
    private Planner() {}

    /** {@code tested} asks for a plan with a preview, even where publishing directly would be cheaper. */
    public static Plan plan(Site site, RunOptions options, boolean tested) {
        if (site.node() instanceof Seed seed) {
            return seed(site, seed);
        }
        if (site.node() instanceof Snapshot snapshot) {
            return new SnapshotPlanner(site, snapshot, options).plan();
        }
        Model model = (Model) site.node();
        String query = model.query().sql();
        if (model.materialization() instanceof Materialization.Incremental incremental) {
            return new IncrementalPlanner(site, model, incremental).plan(options);
        }
        if (model.materialization() instanceof Materialization.View) {
            return Plan.unseen(site.replace(RelationKind.VIEW, query, Optional.empty()));
        }
        // A view in the table's way must not go before the rows are there, and an index is checked only against
        // committed rows.
        boolean unattached = site.occupant()
                .map(present -> site.holdsTable() && present.indexes().isEmpty())
                .orElse(true);
        boolean direct = !tested && unattached && site.dialect().replacesTableFromQuery();
        return direct
                ? Plan.unseen(site.replace(RelationKind.TABLE, query, Optional.empty()))
                : site.replaceWith(site.bench().stageReplacement(query));
    }

    private static Plan seed(Site site, Seed seed) {
        SeedTable table = SeedTable.read(seed.file(), seed.info().location().path(), seed.options());
        for (Column column : table.columns()) {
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
        return site.replaceWith(site.bench().stageReplacement(table.columns(), table.rows(), table.rowCount()))
                .warning(table.notes());
    }
}
