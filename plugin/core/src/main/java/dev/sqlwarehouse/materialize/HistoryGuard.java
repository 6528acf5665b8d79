package dev.sqlwarehouse.materialize;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.sql.Column;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Refuses to let a node replace history that it cannot rebuild. */
public final class HistoryGuard {

    private HistoryGuard() {}

    public static void check(BuildTarget target, RunOptions options, Catalog catalog) {
        Buildable node = target.node();
        if (((node.builds().keepsHistory() && node.script().isEmpty()) || node.kind() == NodeKind.DYNAMIC)
                && catalog.hidesRowsOf(node.relation())) {
            throw new WarehouseException(
                    "row security on " + node.relation()
                            + " may hide rows from this user, which would then be written twice or lost",
                    "give the user BYPASSRLS or a policy that allows everything, or end FORCE ROW LEVEL SECURITY");
        }
        boolean mayReplaceStoredView = target.builtAs().isPresent() || node.builds() == NodeKind.MATERIALIZED_VIEW;
        if (node.builds() != NodeKind.SCRIPTED
                && target.existing()
                        .filter(present -> present.kind() == RelationKind.OTHER
                                || (present.kind() == RelationKind.MATERIALIZED_VIEW && !mayReplaceStoredView))
                        .isPresent()) {
            throw new WarehouseException(
                    node.relation() + " exists, and is neither a table nor a view",
                    "drop it, or give this node another name");
        }
        if (!target.holdsTable()
                || target.builtAs().equals(Optional.of(node.builds()))
                || node instanceof Snapshot
                || node.builds() == NodeKind.UNLISTED) {
            return;
        }
        NodeKind builtAs = target.builtAs()
                .orElseGet(() -> looksLikeSnapshot(target.storedColumns()) ? NodeKind.SNAPSHOT : NodeKind.TABLE);
        if (builtAs.isIrreplaceable()) {
            throw new WarehouseException(
                    node.relation() + " holds a " + builtAs + "'s history, which no other node may replace",
                    "give this node another name; if the history is no longer wanted, drop the table yourself");
        }
        if (target.builtAs().isEmpty()
                && !mayAdopt(node, options)
                && (catalog.hidesRowsOf(target.relation()) || target.staging().holdsRows(target.relation()))) {
            throw new WarehouseException(
                    node.relation() + " has rows, and no run of this project built it; as a " + node.builds()
                            + " this node would replace them",
                    "give this node another name, or pass -Dadopt to replace that table");
        }
        if (builtAs.keepsHistory() && !node.info().config().fullRefresh().orElse(options.fullRefresh())) {
            throw new WarehouseException(
                    node.relation() + " was built "
                            + (builtAs == NodeKind.SCRIPTED
                                    ? "by a materialization of the project's"
                                    : "as an incremental model")
                            + ", and as a "
                            + node.script()
                                    .map(Materialization.Scripted::name)
                                    .orElse(node.kind().word()) + " it would lose the rows gathered so far",
                    "restore " + (builtAs == NodeKind.SCRIPTED ? "that" : "materialized=\"incremental\"")
                            + ", or confirm with -DfullRefresh (and without full_refresh=false)");
        }
    }

    /** An incremental model and a pipe go on with the rows that they find. */
    private static boolean mayAdopt(Buildable node, RunOptions options) {
        boolean continues = (node instanceof Pipe pipe && !pipe.isMirror())
                || (node.kind() == NodeKind.INCREMENTAL
                        && !node.info().config().fullRefresh().orElse(options.fullRefresh()));
        return continues
                || options.adoption() == RunOptions.Adoption.BY_ANY_NODE
                || (options.adoption() == RunOptions.Adoption.BY_TABLES
                        && node.builds() != NodeKind.VIEW
                        && node.kind() != NodeKind.PIPE);
    }

    private static boolean looksLikeSnapshot(List<Column> columns) {
        var meta = SnapshotConfig.MetaColumns.DEFAULT;
        return Stream.of(meta.scdId(), meta.updatedAt(), meta.validFrom(), meta.validTo())
                .allMatch(name -> Column.find(columns, name).isPresent());
    }
}
