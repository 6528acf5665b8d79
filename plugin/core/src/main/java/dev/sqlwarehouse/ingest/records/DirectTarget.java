package dev.sqlwarehouse.ingest.records;

import dev.sqlwarehouse.engine.load.BulkLoader;
import dev.sqlwarehouse.engine.load.CsvOut;
import dev.sqlwarehouse.engine.load.ParquetFile;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Represents the table into which a clean file's records go without a scratch table, and what has gone there. */
public final class DirectTarget {
    /** No longer record is loaded directly. */
    static final int LONGEST_RECORD = 1 << 19;

    private final BulkLoader loader;
    private final Relation table;
    private final Column position;
    private final List<BulkLoader.Constant> shared;
    private long rows;
    private long lastPosition;

    /** {@code position} takes each record's line or number, and {@code shared} are the columns that the pipe adds beside it. */
    public DirectTarget(BulkLoader loader, Relation table, Column position, List<BulkLoader.Constant> shared) {
        this.loader = loader;
        this.table = table;
        this.position = position;
        this.shared = shared;
    }

    public long rows() {
        return rows;
    }

    public long nextPosition() {
        return lastPosition + 1;
    }

    /** Reads a file's records, each of which it ends with {@link #endRow}. */
    interface Records {
        void writeTo(CsvOut out) throws IOException, BadRecord;
    }

    void copy(RecordShape shape, List<RecordShape.Slot> read, Records records) {
        loader.copy(table, columns(shape, read), constants(shape, read), out -> {
            try {
                records.writeTo(out);
            } catch (IOException | BadRecord trouble) {
                throw new NotClean(trouble.toString());
            }
        });
    }

    void endRow(CsvOut out, long at) {
        out.number(at);
        out.endRow();
        rows++;
        lastPosition = at;
    }

    void copy(RecordShape shape, List<RecordShape.Slot> read, ParquetFile file, String query) throws IOException {
        loader.copy(table, columns(shape, read), constants(shape, read), file, query);
        rows = file.rowCount();
        lastPosition = rows;
    }

    private List<Column> columns(RecordShape shape, List<RecordShape.Slot> read) {
        return Stream.concat(read.stream().map(shape::columnOf), Stream.of(position))
                .toList();
    }

    private List<BulkLoader.Constant> constants(RecordShape shape, List<RecordShape.Slot> read) {
        @Nullable String[] values = shape.newRow();
        Stream<BulkLoader.Constant> own = IntStream.range(0, values.length)
                .filter(index -> read.stream().noneMatch(slot -> slot.index() == index))
                .mapToObj(index -> new BulkLoader.Constant(shape.columns().get(index), values[index]));
        return Stream.concat(own, shared.stream()).toList();
    }
}
