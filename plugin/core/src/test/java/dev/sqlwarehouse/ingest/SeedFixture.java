package dev.sqlwarehouse.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.seed.SeedTable;
import dev.sqlwarehouse.project.CsvOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.io.TempDir;

/** Writes a seed and reads it with the settings that the test has assigned. */
abstract class SeedFixture {
    @TempDir
    Path directory;

    Optional<Character> delimiter = Optional.empty();
    Charset encoding = UTF_8;
    OptionalInt skipRows = OptionalInt.empty();
    Optional<String> dateFormat = Optional.empty();
    Optional<Character> decimalSeparator = Optional.empty();
    List<String> nullValues = List.of();
    final Map<String, String> columnTypes = new HashMap<>();

    SeedTable read(String content) {
        return read(content.getBytes(UTF_8));
    }

    SeedTable read(byte[] content) {
        var options = new CsvOptions(
                delimiter,
                encoding,
                skipRows,
                dateFormat,
                decimalSeparator,
                nullValues,
                columnTypes,
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
        try {
            return SeedTable.read(Files.write(directory.resolve("c.csv"), content), "seeds/c.csv", options);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The columns, then each row with its cells joined by bars. */
    static List<String> lines(SeedTable table) {
        List<String> lines = new ArrayList<>();
        lines.add(table.columns().stream()
                .map(column -> column.name() + " " + column.type().standardName())
                .collect(joining(", ")));
        table.rows()
                .forEach(row -> lines.add(
                        row.stream().map(cell -> cell == null ? "NULL" : cell).collect(joining("|"))));
        return lines;
    }

    List<String> load(String content) {
        return lines(read(content));
    }

    /** A file whose column v holds these values, given with " & " between them. */
    static String column(String values) {
        return "v\n\"" + values.replace(" & ", "\"\n\"") + "\"\n";
    }

    /** What {@link #load} gives for a {@link #column} of this type and these values. */
    static List<String> loaded(String type, String values) {
        return List.of(("v " + type + " & " + values).split(" & "));
    }

    void assertRefused(String content, String... parts) {
        assertThatThrownBy(() -> read(content))
                .isInstanceOf(WarehouseException.class)
                .hasMessageContainingAll(parts);
    }
}
