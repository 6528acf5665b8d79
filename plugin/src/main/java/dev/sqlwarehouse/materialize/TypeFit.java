package dev.sqlwarehouse.materialize;

import dev.sqlwarehouse.compile.Materialization;
import dev.sqlwarehouse.compile.Snapshot;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.util.List;
import java.util.Optional;

/** Chooses the type in which a column keeps both its stored values and a batch's, looking at them where it must. */
record TypeFit(Site site, String batch, Materialization.OnSchemaChange policy) {
    SqlType choose(Column stored, Column incoming) {
        Optional<SqlType> widened =
                Widening.common(stored.type(), incoming.type(), site.dialect().widestDecimal());
        if (widened.filter(stored.type()::equals).isPresent() || isAllNull(batch, incoming)) {
            return stored.type();
        }
        if (widened.isPresent()) {
            return widened.get();
        }
        if (isAllNull(site.sql(), stored)) {
            return incoming.type();
        }
        return candidates(stored.type(), incoming.type()).stream()
                .filter(type -> keepsValues(site.sql(), stored, type) && keepsValues(batch, incoming, type))
                .findFirst()
                .orElseThrow(() -> new WarehouseException(
                        "the column '%s' is %s in the table and %s in the query, and no widening keeps every value; nothing was written"
                                .formatted(
                                        stored.name(),
                                        stored.type().standardName(),
                                        incoming.type().standardName()),
                        "cast it to " + stored.type().standardName() + " in the query, or give it a new name"
                                + (site.node() instanceof Snapshot ? "" : ", or rebuild with -DfullRefresh")));
    }

    private List<SqlType> candidates(SqlType stored, SqlType incoming) {
        if (Widening.isNumber(stored) && Widening.isNumber(incoming)) {
            return List.of(SqlType.DOUBLE, stored, incoming);
        }
        boolean eitherText = stored instanceof SqlType.Text || incoming instanceof SqlType.Text;
        boolean eitherOther = stored instanceof SqlType.Other || incoming instanceof SqlType.Other;
        if (policy == Materialization.OnSchemaChange.SYNC_ALL_COLUMNS || (eitherOther && !eitherText)) {
            return List.of(incoming, stored);
        }
        // A whole number has one spelling, so as text it is still the same value.
        boolean eitherWhole = stored instanceof SqlType.Whole || incoming instanceof SqlType.Whole;
        boolean becomesText =
                eitherText && (eitherWhole || eitherOther) && policy != Materialization.OnSchemaChange.FAIL;
        return becomesText ? List.of(SqlType.TEXT) : List.of();
    }

    private boolean isAllNull(String from, Column column) {
        return !site.bench().isRehearsal() && !site.bench().anyRow(from, column.quoted() + " is not null");
    }

    private boolean keepsValues(String from, Column column, SqlType type) {
        if (type.equals(column.type())) {
            return true;
        }
        Dialect dialect = site.dialect();
        String thereAndBack =
                dialect.convert(dialect.convert(column.quoted(), column.type(), type), type, column.type());
        try {
            return !site.bench().anyRow(from, dialect.differs(thereAndBack, column.quoted(), column.type()));
        } catch (DatabaseException failure) {
            if (failure.kind() != DatabaseException.Kind.REJECTED) {
                throw failure;
            }
            return false;
        }
    }
}
