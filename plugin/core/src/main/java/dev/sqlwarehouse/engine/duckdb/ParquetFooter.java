package dev.sqlwarehouse.engine.duckdb;

import static java.util.Objects.requireNonNullElse;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Reads the fields of a Parquet file as its writer declared them, which shows where DuckDB would read less than the file holds. */
record ParquetFooter(Path file, FileMetaData metadata, List<Leaf> leaves) {
    private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
    private static final int TRAILER_BYTES = 8;
    private static final int INT96_BYTES = 12;

    /**
     * Represents a field that holds values.
     *
     * @param column the position of the file's column that it is, or is nested in
     * @param chunk its position among the leaves
     * @param path the elements from that column down to this field
     */
    record Leaf(int column, int chunk, List<SchemaElement> path) {
        private SchemaElement field() {
            return path.get(path.size() - 1);
        }

        /** DuckDB reads these as doubles. */
        boolean isWideDecimal() {
            LogicalType type = field().getLogicalType();
            return (type != null && type.isSetDECIMAL() ? type.getDECIMAL().getPrecision() : field().getPrecision())
                    > 38;
        }

        boolean isInt96() {
            return field().getType() == Type.INT96;
        }

        /** DuckDB cuts these to microseconds. It keeps nanoseconds that have no zone. */
        boolean losesNanoseconds() {
            LogicalType type = requireNonNullElse(field().getLogicalType(), new LogicalType());
            return isInt96()
                    || (type.isSetTIMESTAMP()
                            && type.getTIMESTAMP().isAdjustedToUTC
                            && type.getTIMESTAMP().getUnit().isSetNANOS())
                    || (type.isSetTIME()
                            && type.getTIME().isAdjustedToUTC
                            && type.getTIME().getUnit().isSetNANOS());
        }
    }

    /** The file must be one that DuckDB has opened, so that its footer is known to be sound. */
    static ParquetFooter read(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            long trailer = channel.size() - TRAILER_BYTES;
            InputStream bytes = Channels.newInputStream(channel.position(trailer));
            channel.position(trailer
                    - ByteBuffer.wrap(bytes.readNBytes(4))
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .getInt());
            FileMetaData metadata = Util.readFileMetaData(new BufferedInputStream(bytes));
            Iterator<SchemaElement> elements = metadata.getSchema().iterator();
            List<Leaf> leaves = new ArrayList<>();
            for (int column = 0, columns = elements.next().getNum_children(); column < columns; column++) {
                collect(elements, column, List.of(), leaves);
            }
            return new ParquetFooter(file, metadata, leaves);
        }
    }

    private static void collect(
            Iterator<SchemaElement> elements, int column, List<SchemaElement> above, List<Leaf> leaves) {
        SchemaElement element = elements.next();
        List<SchemaElement> path =
                Stream.concat(above.stream(), Stream.of(element)).toList();
        if (element.getNum_children() == 0) {
            leaves.add(new Leaf(column, leaves.size(), path));
        }
        for (int child = 0; child < element.getNum_children(); child++) {
            collect(elements, column, path, leaves);
        }
    }

    /** Writes a Parquet file of this field alone, declared as plain integers or bytes, of which DuckDB cuts nothing. */
    void copyUntyped(Leaf leaf, Path copy) throws IOException {
        Type type = leaf.isInt96() ? Type.FIXED_LEN_BYTE_ARRAY : Type.INT64;
        List<SchemaElement> schema = new ArrayList<>(List.of(new SchemaElement("root").setNum_children(1)));
        for (SchemaElement element : leaf.path()) {
            var plain = new SchemaElement("v").setRepetition_type(element.getRepetition_type());
            schema.add(
                    element.getNum_children() > 0
                            ? plain.setNum_children(1)
                            : plain.setType(type).setType_length(INT96_BYTES));
        }
        try (FileChannel from = FileChannel.open(file);
                FileChannel to =
                        FileChannel.open(copy, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
            OutputStream out = Channels.newOutputStream(to);
            out.write(MAGIC);
            List<RowGroup> groups = new ArrayList<>();
            for (RowGroup group : metadata.getRow_groups()) {
                ColumnMetaData chunk = copyChunk(
                                group.getColumns().get(leaf.chunk()).getMeta_data(), from, to)
                        .setType(type)
                        .setPath_in_schema(Collections.nCopies(leaf.path().size(), "v"));
                groups.add(new RowGroup(
                        List.of(new ColumnChunk(0).setMeta_data(chunk)),
                        chunk.getTotal_uncompressed_size(),
                        group.getNum_rows()));
            }
            var footer = new ByteArrayOutputStream();
            Util.writeFileMetaData(
                    new FileMetaData(metadata.getVersion(), schema, metadata.getNum_rows(), groups), footer);
            footer.writeTo(out);
            out.write(ByteBuffer.allocate(TRAILER_BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(footer.size())
                    .put(MAGIC)
                    .array());
        }
    }

    private static ColumnMetaData copyChunk(ColumnMetaData chunk, FileChannel from, FileChannel to) throws IOException {
        long dictionary = chunk.getDictionary_page_offset();
        long start = dictionary > 0 ? dictionary : chunk.getData_page_offset();
        long shift = to.position() - start;
        for (long done = 0, moved = 1; done < chunk.getTotal_compressed_size() && moved > 0; done += moved) {
            moved = from.transferTo(start + done, chunk.getTotal_compressed_size() - done, to);
        }
        ColumnMetaData copy = chunk.deepCopy().setData_page_offset(chunk.getData_page_offset() + shift);
        copy.unsetStatistics();
        copy.unsetIndex_page_offset();
        copy.unsetBloom_filter_offset();
        return dictionary > 0 ? copy.setDictionary_page_offset(dictionary + shift) : copy;
    }
}
