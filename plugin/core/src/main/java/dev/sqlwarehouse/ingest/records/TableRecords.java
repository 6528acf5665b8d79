package dev.sqlwarehouse.ingest.records;

import static java.util.stream.Collectors.toSet;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.sqlwarehouse.diagnostic.Location;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Maps the rows of one CSV or Parquet file to a pipe's columns. */
final class TableRecords {
    private final List<FieldPositions.Bound> bound;
    private final @Nullable String[] cells;
    private final RecordSink sink;

    /** Says how a file spells its values. */
    @FunctionalInterface
    interface Reading {
        @Nullable
        String convert(FieldConverter converter, int position, @Nullable String field) throws BadRecord;
    }

    /** {@code names} has an entry for each field of a row, empty where it has no name. */
    TableRecords(RecordShape shape, List<String> names, Location header, RecordSink sink, Consumer<String> notes) {
        this.cells = shape.newRow();
        this.sink = sink;
        this.bound = FieldPositions.of(shape, names, header, notes);
    }

    /** Returns the fields that some column reads. */
    Set<Integer> positions() {
        return bound.stream().map(FieldPositions.Bound::position).collect(toSet());
    }

    void accept(long position, List<@Nullable String> fields, Reading reading) {
        try {
            for (int at = 0; at < bound.size(); at++) {
                FieldPositions.Bound column = bound.get(at);
                String field = column.position() < fields.size() ? fields.get(column.position()) : null;
                cells[column.slot().index()] = reading.convert(column.slot().converter(), column.position(), field);
            }
        } catch (BadRecord bad) {
            reject(position, fields, bad);
            return;
        }
        sink.accept(position, cells);
    }

    void reject(long position, List<@Nullable String> fields, BadRecord why) {
        var text = new StringWriter();
        try (CsvWriter writer = CsvWriter.builder()
                .quoteStrategy(QuoteStrategies.EMPTY)
                .bufferSize(0)
                .build(text)) {
            writer.writeRecord(fields);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        sink.reject(position, text.toString().replaceFirst("\r\n\\z", ""), why);
    }
}
