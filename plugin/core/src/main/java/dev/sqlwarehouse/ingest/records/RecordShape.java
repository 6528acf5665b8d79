package dev.sqlwarehouse.ingest.records;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.ingest.values.CellConverter;
import dev.sqlwarehouse.ingest.values.CommonDates;
import dev.sqlwarehouse.ingest.values.DatePattern;
import dev.sqlwarehouse.ingest.values.DateSpelling;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.project.pipe.FileInput;
import dev.sqlwarehouse.project.pipe.PipeDefinition;
import dev.sqlwarehouse.project.pipe.PipeField;
import dev.sqlwarehouse.project.pipe.RecordInput;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Widening;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the columns that a pipe fills, each with where its value comes from. */
public final class RecordShape {
    /** Represents a column that is read from each record. It is {@code implicit} where the pipe does not mention it. */
    record Slot(int index, PipeField field, boolean implicit, FieldConverter converter) {}

    private final List<Column> columns;
    private final Dialect dialect;
    private final List<Slot> slots = new ArrayList<>();
    private final @Nullable String[] constants;

    public RecordShape(PipeDefinition pipe, List<Column> columns, Dialect dialect, Instant now) {
        this.dialect = dialect;
        this.columns = columns;
        this.constants = new String[columns.size()];
        CsvOptions options = ((RecordInput) pipe.input()).text();
        DateSpelling dates = options.dateFormat()
                .<DateSpelling>map(
                        pattern -> DatePattern.of(pattern, pipe.input().location()))
                .orElse(CommonDates.UNMISTAKABLE);
        Map<Column, PipeField> mentioned = mentioned(pipe, columns);
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            PipeField field = mentioned.getOrDefault(
                    column,
                    new PipeField(
                            pipe.location(),
                            column.name(),
                            new PipeField.Named(column.name()),
                            Optional.empty(),
                            Optional.empty()));
            if (field.unit().isPresent() && !Widening.isNumber(CellConverter.checkedAs(column.type()))) {
                throw new WarehouseException(
                        field.location(),
                        "the column '" + column.name() + "' has a unit, and is no number",
                        "declare it as a decimal, or remove its unit");
            }
            var converter = new FieldConverter(column, field, options, dates);
            try {
                if (field.origin() instanceof PipeField.Constant constant) {
                    constants[index] = converter.fromTyped(constant.text().orElse(null));
                } else if (field.origin() == PipeField.Metadata.LOADED_AT) {
                    constants[index] =
                            converter.fromTyped(cutToFit(now, column.type()).toString());
                } else {
                    slots.add(new Slot(index, field, !mentioned.containsKey(column), converter));
                }
            } catch (BadRecord bad) {
                throw new WarehouseException(field.location(), bad.reason(), bad.fix());
            }
        }
    }

    private static Map<Column, PipeField> mentioned(PipeDefinition pipe, List<Column> columns) {
        Map<Column, PipeField> mentioned = new HashMap<>();
        var problems = new Problems();
        for (PipeField field : pipe.fields()) {
            Optional<Column> column = Column.find(columns, field.column());
            if (column.isEmpty()) {
                problems.add(
                        field.location(),
                        pipe.source() + "." + pipe.table() + " declares no column '" + field.column() + "'",
                        Spelling.suggest(field.column(), Column.names(columns), "declare it in the source's columns"));
            } else if (mentioned.put(column.get(), field) != null) {
                problems.add(
                        field.location(),
                        "the column '" + column.get().name() + "' is given twice",
                        "keep one of them");
            } else if (field.origin() instanceof PipeField.Metadata fact
                    && fact != PipeField.Metadata.LOADED_AT
                    && pipe.input() instanceof FileInput) {
                problems.add(
                        field.location(),
                        "files have no " + fact.name().toLowerCase(Locale.ROOT),
                        "use it in a Kafka pipe only");
            }
        }
        problems.throwIfAny();
        return mentioned;
    }

    // The clock's digits are not the user's data.
    private static Instant cutToFit(Instant now, SqlType type) {
        int digits = type instanceof SqlType.Timestamp timestamp ? timestamp.precision() : 6;
        return now.truncatedTo(
                type instanceof SqlType.Day
                        ? ChronoUnit.DAYS
                        : digits < 3 ? ChronoUnit.SECONDS : digits < 6 ? ChronoUnit.MILLIS : ChronoUnit.MICROS);
    }

    public List<Column> columns() {
        return columns;
    }

    Column columnOf(Slot slot) {
        return columns.get(slot.index());
    }

    Dialect dialect() {
        return dialect;
    }

    List<Slot> slots() {
        return slots;
    }

    /** Returns the names of the fields that the columns read. */
    List<String> fieldNames() {
        return slots.stream()
                .flatMap(slot -> slot.field().origin() instanceof PipeField.Named named
                        ? Stream.of(named.name())
                        : Stream.empty())
                .toList();
    }

    /** Returns a row that holds the constants, and NULL in every slot. */
    @Nullable
    String[] newRow() {
        return constants.clone();
    }
}
