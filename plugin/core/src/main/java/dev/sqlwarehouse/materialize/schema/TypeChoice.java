package dev.sqlwarehouse.materialize.schema;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.util.List;
import java.util.Optional;

/** Chooses the type in which a column keeps both its stored values and a batch's, looking at them where it must. */
record TypeChoice(BuildTarget target, String batch, Materialization.OnSchemaChange policy) {
    SqlType choose(Column stored, Column incoming) {
        Optional<SqlType> widened =
                Widening.common(stored.type(), incoming.type(), target.dialect().widestDecimal());
        // The type of a column of NULLs is often an accident, but not under a contract.
        boolean meant = widened.isPresent()
                && !target.node().storage().contract().columns().isEmpty();
        if (widened.filter(stored.type()::equals).isPresent() || (!meant && isAllNull(batch, incoming))) {
            return stored.type();
        }
        if (widened.isPresent()) {
            return widened.get();
        }
        if (isAllNull(target.sql(), stored)) {
            return incoming.type();
        }
        return candidates(stored.type(), incoming.type()).stream()
                .filter(type -> keepsValues(target.sql(), stored, type) && keepsValues(batch, incoming, type))
                .findFirst()
                .orElseThrow(() -> new WarehouseException(
                        "the column '%s' is %s in the table and %s in the query, and no widening keeps every value; nothing was written"
                                .formatted(
                                        stored.name(),
                                        stored.type().standardName(),
                                        incoming.type().standardName()),
                        "cast it to " + stored.type().standardName() + " in the query, or give it a new name"
                                + (target.node() instanceof Snapshot ? "" : ", or rebuild with -DfullRefresh")));
    }

    private List<SqlType> candidates(SqlType stored, SqlType incoming) {
        if (Widening.isNumber(stored) && Widening.isNumber(incoming)) {
            return List.of(SqlType.DOUBLE, stored, incoming);
        }
        boolean eitherText = stored instanceof SqlType.Text || incoming instanceof SqlType.Text;
        boolean eitherOther = stored instanceof SqlType.Other || incoming instanceof SqlType.Other;
        if (policy == Materialization.OnSchemaChange.SYNC_ALL_COLUMNS) {
            return List.of(incoming, stored);
        }
        if (eitherOther && !eitherText) {
            return List.of(stored, incoming);
        }
        // A whole number has one spelling, so as text it is still the same value.
        boolean eitherWhole = stored instanceof SqlType.Whole || incoming instanceof SqlType.Whole;
        boolean becomesText =
                eitherText && (eitherWhole || eitherOther) && policy != Materialization.OnSchemaChange.FAIL;
        return becomesText ? List.of(SqlType.TEXT) : List.of();
    }

    private boolean isAllNull(String from, Column column) {
        return !target.staging().isDryRun()
                && !target.staging().anyRow(from, target.dialect().name(column) + " is not null");
    }

    private boolean keepsValues(String from, Column column, SqlType type) {
        if (type.equals(column.type())) {
            return true;
        }
        Dialect dialect = target.dialect();
        String thereAndBack = dialect.convert(
                dialect.convert(target.dialect().name(column), column.type(), type), type, column.type());
        try {
            return !target.staging()
                    .anyRow(from, dialect.differs(thereAndBack, target.dialect().name(column), column.type()));
        } catch (DatabaseException failure) {
            failure.rethrowUnlessRejected();
            return false;
        }
    }
}
