package dev.sqlwarehouse.materialize;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.Snapshot;
import dev.sqlwarehouse.compile.SnapshotConfig;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.sql.Column;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Refuses to let a node replace history that it cannot rebuild. */
public final class Protection {
    private static final Set<String> IRREPLACEABLE = Set.of("snapshot", "pipe");

    private Protection() {}

    public static boolean keepsHistory(String kind) {
        return kind.equals("incremental") || isIrreplaceable(kind);
    }

    public static boolean isIrreplaceable(String kind) {
        return IRREPLACEABLE.contains(kind);
    }

    static void check(Site site, RunOptions options) {
        Buildable node = site.node();
        if (site.occupant()
                .filter(present -> present.kind() == RelationKind.OTHER)
                .isPresent()) {
            throw new WarehouseException(
                    node.relation() + " exists, and is neither a table nor a view",
                    "drop it, or give this node another name");
        }
        if (!site.holdsTable() || site.builtAs().equals(Optional.of(node.kind())) || node instanceof Snapshot) {
            return;
        }
        String builtAs = site.builtAs().orElseGet(() -> looksLikeSnapshot(site.storedColumns()) ? "snapshot" : "");
        if (isIrreplaceable(builtAs)) {
            throw new WarehouseException(
                    node.relation() + " holds a " + builtAs + "'s history, which no other node may replace",
                    "give this node another name; if the history is no longer wanted, drop the table yourself");
        }
        if (builtAs.equals("incremental")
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
