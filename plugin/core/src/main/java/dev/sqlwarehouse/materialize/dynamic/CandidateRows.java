package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.Column;
import java.util.List;

/** Keeps the first rows in an order, and goes back to the input only when too few of them are left. */
record CandidateRows(Deltas deltas, Operator.Candidates operator, StoredTable table) {
    /** Nothing is known of the input past the last old candidate. So a new row counts only if it comes before that, or if there was no other. */
    StoredTable.Update merge(Deltas.Kept changed) {
        StagingArea staging = deltas.staging();
        Dialect dialect = staging.dialect();
        List<Column> columns = deltas.columnsOf(operator.child());
        String names = dialect.names("", columns);
        String order = deltas.sql().print(operator.order());
        boolean complete = table.rows() == 0
                || staging.anyRow(table.sql(), operator.complete().name());
        String ranked =
                "select r.*, row_number() over (order by %s) as __wh_place from (select %s, 1 as __wh_old from %s union all select %2$s, 0 from (%s) as r) as r"
                        .formatted(order, names, table.sql(), changed.rows().positive(dialect, columns));
        String known =
                "select %s from (select r.*, max(__wh_place * __wh_old) over () as __wh_last from (%s) as r) as r where %s"
                        .formatted(names, ranked, complete ? "true" : "__wh_place <= __wh_last");
        var gone = new Delta(changed.table().selectAll() + " where " + Delta.SIGN + " < 0", false);
        Staged rows = staging.stage("select * from (%s) as r order by %s limit %s"
                .formatted(
                        Delta.added(known).plus(gone).net(dialect, columns).positive(dialect, columns),
                        order,
                        operator.most()));
        if (!complete && rows.rows() < operator.needed()) {
            throw new NoDelta(RebuildReason.Plain.CANDIDATES_SPENT);
        }
        String stillComplete = String.valueOf(complete && rows.rows() < operator.most());
        String all = "select "
                + deltas.sql().list(operator, slot -> slot.equals(operator.complete()) ? stillComplete : slot.name())
                + " from " + rows.sql();
        return table.replaceAll(Step.writes(dialect.overwrite(table.relation(), all)), all, rows.rows());
    }
}
