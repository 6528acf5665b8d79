package dev.sqlwarehouse.materialize.pipe;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Names the columns that a pipe adds to its table and to that table's quarantine. */
final class PipeColumns {
    static final Column LOAD_ID = new Column("_load_id", SqlType.BIGINT);
    static final Column LOADED_AT = new Column("_loaded_at", SqlType.TIMESTAMP);
    static final Column ORIGIN = new Column("_origin", SqlType.TEXT);
    static final Column POSITION = new Column("_position", SqlType.BIGINT);
    static final Column PIPE = new Column("_pipe", SqlType.TEXT);
    static final Column VERSION = new Column("_origin_version", SqlType.TEXT);
    static final Column REASON = new Column("_reason", SqlType.TEXT);
    static final Column RECORD = new Column("_record", SqlType.TEXT);
    /** This column counts the rows that the same load put in the table. If there are any, the load counts only once they are there. */
    static final Column ROWS_LANDED = new Column("_rows_landed", SqlType.BIGINT);

    static final List<Column> LANDED = List.of(LOAD_ID, LOADED_AT, ORIGIN, POSITION, PIPE, VERSION);
    static final List<Column> QUARANTINED = join(LANDED, List.of(REASON, RECORD, ROWS_LANDED));

    private PipeColumns() {}

    /** A user may list the pipe's own columns, to describe or test them; they are left out here. */
    static List<Column> declared(List<ColumnDefinition> columns) {
        var problems = new Problems();
        List<Column> declared = new ArrayList<>();
        for (ColumnDefinition column : columns) {
            Optional<SqlType> type =
                    column.dataType().filter(text -> !text.isBlank()).map(SqlType::parse);
            Optional<Column> own = Column.find(QUARANTINED, column.name());
            if (own.isPresent()) {
                if (!LANDED.contains(own.get())
                        || !type.orElse(own.get().type()).equals(own.get().type())) {
                    problems.add(
                            column.location(),
                            "pipes use the column '" + column.name() + "' themselves",
                            "rename it, and map it with {from: " + column.name() + "}");
                }
            } else if (type.isEmpty()) {
                problems.add(
                        column.location(),
                        "the column '" + column.name() + "' has no data_type, which a pipe's table needs",
                        "add one, such as data_type: varchar");
            } else if (type.get() instanceof SqlType.Decimal decimal && decimal.precision() == SqlType.UNBOUNDED) {
                problems.add(
                        column.location(),
                        "the column '" + column.name()
                                + "' is a decimal without a size, which each engine reads differently",
                        "give it one, such as decimal(18,2)");
            } else if (Column.find(declared, column.name()).isPresent()) {
                problems.add(
                        column.location(),
                        "the column '" + column.name() + "' differs from another only in letter case",
                        "rename one of them");
            } else {
                // As the user's SQL will spell it without quotes.
                declared.add(new Column(
                        column.quoted() ? column.name() : column.name().toLowerCase(Locale.ROOT), type.get()));
            }
        }
        problems.throwIfAny();
        return declared;
    }

    /** Returns the declared columns as the table has them, since its types decide what would be rounded. */
    static List<Column> asStored(List<Column> declared, List<Column> stored) {
        return declared.stream()
                .map(column -> {
                    Column actual = Column.find(stored, column.name()).orElseThrow();
                    return isNarrower(column.type(), actual.type()) ? new Column(actual.name(), column.type()) : actual;
                })
                .toList();
    }

    // Some engines drop these limits, and a record must be bad on all of them alike.
    static boolean isNarrower(SqlType declared, SqlType stored) {
        return (declared instanceof SqlType.Text text
                        && stored instanceof SqlType.Text other
                        && text.length() < other.length())
                || (declared instanceof SqlType.Whole whole
                        && stored instanceof SqlType.Whole wider
                        && whole.bits() < wider.bits());
    }

    static List<Column> join(List<Column> first, List<Column> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
