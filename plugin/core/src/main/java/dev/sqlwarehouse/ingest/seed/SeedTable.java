package dev.sqlwarehouse.ingest.seed;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.RowSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Represents a seed file that has been checked from end to end.
 *
 * @param rows reads the file again each time, and fails, at the latest after the last row, if it has changed
 * @param notes what the user should be told about how the file was read
 */
public record SeedTable(List<Column> columns, long rowCount, RowSource rows, List<String> notes) {
    public SeedTable {
        columns = List.copyOf(columns);
        notes = List.copyOf(notes);
    }

    /** Checks the file and finds its types in one streaming pass. */
    public static SeedTable read(Path file, String displayPath, CsvOptions options) {
        Location location = Location.of(displayPath);
        return options.likeDbt()
                .map(manner -> new DbtSeedReader(
                                new CsvFile(() -> Files.newInputStream(file), location, options), manner)
                        .read())
                .orElseGet(() -> new SeedReader(file, location, options).read());
    }
}
