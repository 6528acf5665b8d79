package dev.sqlwarehouse.ingest.seed;

import static dev.sqlwarehouse.diagnostic.Spelling.count;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.csv.ColumnNames;
import dev.sqlwarehouse.ingest.csv.CsvBody;
import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.ingest.csv.CsvLayout;
import dev.sqlwarehouse.ingest.csv.CsvRow;
import dev.sqlwarehouse.ingest.values.CellConverter;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.ingest.values.CommonDates;
import dev.sqlwarehouse.ingest.values.DatePattern;
import dev.sqlwarehouse.ingest.values.DateSpelling;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/** Makes two passes over a seed: the first decides on the columns, the second converts the rows. */
final class SeedReader {
    private static final long MOST_GIGABYTES = 4;
    /** This is PostgreSQL's limit for a table. */
    private static final int MOST_COLUMNS = 1_600;

    private final Path path;
    private final CsvFile file;
    private final Set<String> nullValues;
    private long rowCount;

    private record Kept(int position, Column column, CellConverter converter) {}

    SeedReader(Path path, Location location, CsvOptions options) {
        this.path = path;
        this.file = new CsvFile(() -> Files.newInputStream(path), location, options);
        this.nullValues = Set.copyOf(options.nullValues());
    }

    SeedTable read() {
        long checksum = checksum();
        CsvLayout layout = CsvLayout.of(file, List.of());
        if (layout.header().extent() > MOST_COLUMNS) {
            throw file.refusal(
                    layout.header().line(),
                    "the header has " + count(layout.header().extent(), "column") + ", over the limit of "
                            + count(MOST_COLUMNS, "column"),
                    "split the file, or turn columns into rows");
        }
        List<String> notes = new ArrayList<>(layout.notes());
        List<SeedColumn> surveys = surveys(ColumnNames.of(layout.header(), notes::add), layout);
        notes.addAll(CsvBody.read(file, layout, row -> survey(row, surveys)));
        List<Kept> kept = decide(layout, surveys, notes);
        return new SeedTable(
                kept.stream().map(Kept::column).toList(),
                rowCount,
                consumer -> convert(layout, kept, checksum, consumer),
                notes);
    }

    private List<SeedColumn> surveys(List<String> names, CsvLayout layout) {
        CsvOptions options = file.options();
        if (options.decimalSeparator()
                .filter(mark -> mark != '.' && mark != ',')
                .isPresent()) {
            throw file.refusal(0, "decimal_separator is neither a point nor a comma", "use \".\" or \",\"");
        }
        List<DateSpelling> spellings = options.dateFormat()
                .map(pattern -> List.<DateSpelling>of(DatePattern.of(pattern, file.location())))
                .orElse(List.of(CommonDates.DAY_FIRST, CommonDates.MONTH_FIRST));
        Map<String, SqlType> declared = declaredTypes(names, layout);
        List<SeedColumn> surveys = new ArrayList<>();
        for (String name : names) {
            SqlType type = declared.get(name);
            surveys.add(
                    type == null
                            ? new InferredColumn(file, name, spellings)
                            : new DeclaredColumn(file, name, type, spellings));
        }
        return surveys;
    }

    private Map<String, SqlType> declaredTypes(List<String> names, CsvLayout layout) {
        Location header = file.location().atLine(layout.header().line());
        var problems = new Problems();
        Map<String, SqlType> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        file.options().columnTypes().forEach((name, spelling) -> {
            if (names.stream().noneMatch(name::equalsIgnoreCase)) {
                problems.add(
                        header,
                        "column_types names '" + name + "', which is not in the header",
                        Spelling.suggest(name, names, "remove it from column_types"));
            } else if (spelling.isBlank()) {
                problems.add(header, "column_types gives '" + name + "' no type", "give it one, such as varchar");
            } else if (declared.put(name, SqlType.parse(spelling)) != null) {
                problems.add(header, "column_types names '" + name + "' twice", "keep one of them");
            }
        });
        problems.throwIfAny();
        return declared;
    }

    private void survey(CsvRow row, List<SeedColumn> surveys) {
        rowCount++;
        for (int position = 0; position < surveys.size(); position++) {
            String cell = cell(row, position);
            if (cell != null) {
                surveys.get(position).add(cell, row.line());
            }
        }
    }

    private @Nullable String cell(CsvRow row, int position) {
        String field = row.field(position);
        return field == null || (!nullValues.isEmpty() && nullValues.contains(Cells.trim(field))) ? null : field;
    }

    private List<Kept> decide(CsvLayout layout, List<SeedColumn> surveys, List<String> notes) {
        ValueConventions conventions = ValueConventions.of(file, layout.delimiter(), surveys);
        var problems = new Problems();
        List<Kept> kept = new ArrayList<>();
        for (int index = 0; index < surveys.size(); index++) {
            int position = index;
            SeedColumn survey = surveys.get(position);
            boolean unnamed = layout.header().text(position).isEmpty();
            if (unnamed && survey instanceof InferredColumn inferred && inferred.isBlank()) {
                continue;
            }
            problems.attempt(() -> survey.decide(conventions, notes::add)).ifPresent(decision -> {
                kept.add(new Kept(position, decision.column(), decision.converter()));
                if (unnamed) {
                    notes.add("column " + (position + 1) + " has no header, so it is named "
                            + decision.column().name());
                }
            });
        }
        problems.throwIfAny();
        return kept;
    }

    private void convert(
            CsvLayout layout, List<Kept> columns, long checksum, Consumer<List<@Nullable String>> consumer) {
        refuseIfChanged(checksum);
        List<@Nullable String> converted = new ArrayList<>(Collections.nCopies(columns.size(), ""));
        CsvBody.read(file, layout, row -> {
            try {
                for (int index = 0; index < columns.size(); index++) {
                    Kept column = columns.get(index);
                    String cell = cell(row, column.position());
                    converted.set(
                            index, cell == null ? null : column.converter().convert(cell));
                }
            } catch (CellConverter.Misfit fittedBefore) {
                throw changed();
            }
            consumer.accept(converted);
        });
        refuseIfChanged(checksum);
    }

    private void refuseIfChanged(long checksum) {
        if (checksum() != checksum) {
            throw changed();
        }
    }

    private WarehouseException changed() {
        return file.refusal(0, "the file changed while it was being loaded", "run again once it has been saved");
    }

    private long checksum() {
        var checksum = new CRC32C();
        try (InputStream content = new CheckedInputStream(Files.newInputStream(path), checksum)) {
            if (Files.size(path) > MOST_GIGABYTES << 30) {
                throw file.refusal(
                        0,
                        "the file is larger than the limit of " + MOST_GIGABYTES + " GiB for a seed",
                        "load it with the database's own tools and declare it as a source");
            }
            content.transferTo(OutputStream.nullOutputStream());
            return checksum.getValue();
        } catch (IOException failure) {
            throw file.unreadable(failure);
        }
    }
}
