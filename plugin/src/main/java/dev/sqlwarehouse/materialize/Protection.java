package dev.sqlwarehouse.materialize;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.Snapshot;
import dev.sqlwarehouse.compile.SnapshotConfig;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.sql.Column;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Refuses to let a node replace history that it cannot rebuild. */
public final class Protection {
    private static final Set<String> KINDS_WITH_HISTORY = Set.of("incremental", "snapshot");

    private Protection() {}

    public static boolean keepsHistory(String kind) {
        return KINDS_WITH_HISTORY.contains(kind);
    }

    /** {@code builtAs} is the kind of node that last built the relation, if that is known. */
    public static void check(Site site, Optional<String> builtAs, RunOptions options) {
        Buildable node = site.node();
        RelationKind present = site.occupant().map(Catalog.Occupant::kind).orElse(RelationKind.VIEW);
        if (present == RelationKind.OTHER) {
            throw new WarehouseException(
                    node.relation() + " exists, and is neither a table nor a view",
                    "drop it, or give this node another name");
        }
        if (present == RelationKind.VIEW
                || builtAs.filter(node.kind()::equals).isPresent()
                || node instanceof Snapshot) {
            return;
        }
        if (builtAs.map("snapshot"::equals).orElseGet(() -> looksLikeSnapshot(site.storedColumns()))) {
            throw new WarehouseException(
                    node.relation() + " holds a snapshot's history, which no other node may replace",
                    "give this node another name; if the history is no longer wanted, drop the table yourself");
        }
        if (builtAs.filter("incremental"::equals).isPresent()
                && !node.info().config().flag("full_refresh").orElse(options.fullRefresh())) {
            throw new WarehouseException(
                    node.relation() + " was built as an incremental model, and as a " + node.kind()
                            + " it would lose the rows gathered so far",
                    "restore materialized=\"incremental\", or confirm with -DfullRefresh (and without full_refresh=false)");
        }
    }

    private static boolean looksLikeSnapshot(List<Column> columns) {
        var meta = SnapshotConfig.MetaColumns.DEFAULT;
        return Stream.of(meta.scdId(), meta.updatedAt(), meta.validFrom(), meta.validTo())
                .allMatch(name -> Column.find(columns, name).isPresent());
    }
}
