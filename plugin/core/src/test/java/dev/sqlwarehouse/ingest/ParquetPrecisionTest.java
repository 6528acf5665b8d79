package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.PipeProject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A time in a Parquet file lands exactly, or its file is refused. */
class ParquetPrecisionTest {
    private static final long SECONDS_OF_DAY = 3_600;
    private static final int JULIAN_EPOCH = 2_440_588;

    private enum Kind {
        ZONED,
        INT96,
        ZONED_TIME
    }

    @ParameterizedTest
    @CsvSource({"ZONED, false", "ZONED, true", "INT96, false", "INT96, true", "ZONED_TIME, false", "ZONED_TIME, true"})
    void nanosecondsAreRefusedOnlyWhereAValueHasSome(Kind kind, boolean nested, @TempDir Path folder)
            throws IOException {
        PipeProject pipes = PipeProject.onDuckDb(folder);
        pipes.table(!nested && kind != Kind.ZONED_TIME ? "v timestamp" : "v varchar");
        pipes.pipe("files: {path: landing/*}");
        pipes.land("fine.parquet", parquet(kind, nested, 250_000_001));
        pipes.land("whole.parquet", parquet(kind, nested, 250_001_000));

        assertThat(pipes.project().fails("ingest -Dwarehouse.largeFile=1"))
                .contains("landing/fine.parquet", "'v'", "finer than a microsecond");

        pipes.assertLanded("_origin, contains(cast(v as varchar), '01:00:00.250001')", "landing/whole.parquet|true");
    }

    /** No writer on the class path makes these types, so the file's one value is written by hand, within a struct if it is nested. */
    private static byte[] parquet(Kind kind, boolean nested, int nanoseconds) throws IOException {
        Type type = kind == Kind.INT96 ? Type.INT96 : Type.INT64;
        var field = new SchemaElement("v").setType(type).setRepetition_type(FieldRepetitionType.REQUIRED);
        TimeUnit unit = TimeUnit.NANOS(new NanoSeconds());
        ByteBuffer value = ByteBuffer.allocate(kind == Kind.INT96 ? 12 : 8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(SECONDS_OF_DAY * 1_000_000_000 + nanoseconds);
        switch (kind) {
            case INT96 -> value.putInt(JULIAN_EPOCH);
            case ZONED -> field.setLogicalType(LogicalType.TIMESTAMP(new TimestampType(true, unit)));
            case ZONED_TIME -> field.setLogicalType(LogicalType.TIME(new TimeType(true, unit)));
        }
        List<SchemaElement> schema = new ArrayList<>(List.of(new SchemaElement("root").setNum_children(1), field));
        if (nested) {
            schema.add(1, new SchemaElement("v").setNum_children(1).setRepetition_type(FieldRepetitionType.REQUIRED));
        }
        byte[] magic = "PAR1".getBytes(StandardCharsets.US_ASCII);
        var file = new ByteArrayOutputStream();
        file.write(magic);
        Util.writePageHeader(
                new PageHeader(PageType.DATA_PAGE, value.capacity(), value.capacity())
                        .setData_page_header(new DataPageHeader(1, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
                file);
        file.write(value.array());
        int footer = file.size();
        int size = footer - magic.length;
        var chunk = new ColumnMetaData(
                type,
                List.of(Encoding.PLAIN),
                Collections.nCopies(nested ? 2 : 1, "v"),
                CompressionCodec.UNCOMPRESSED,
                1,
                size,
                size,
                magic.length);
        Util.writeFileMetaData(
                new FileMetaData(
                        1, schema, 1, List.of(new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), size, 1))),
                file);
        file.write(ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(file.size() - footer)
                .put(magic)
                .array());
        return file.toByteArray();
    }
}
