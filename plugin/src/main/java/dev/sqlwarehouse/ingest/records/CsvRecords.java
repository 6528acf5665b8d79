package dev.sqlwarehouse.ingest.records;

import static dev.sqlwarehouse.diagnostic.Spelling.count;

import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.csv.CsvBody;
import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.ingest.csv.CsvLayout;
import dev.sqlwarehouse.ingest.csv.CsvRow;
import dev.sqlwarehouse.ingest.csv.CsvRows;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.project.pipe.FileInput;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The records of a CSV file that a pipe reads. */
final class CsvRecords implements CsvBody.Listener {
    private final TableRecords records;
    private final TableRecords.Reading reading;
    private final Optional<Boolean> skipFooter;
    private final int width;

    private CsvRecords(TableRecords records, char delimiter, Optional<Boolean> skipFooter, int width) {
        this.records = records;
        this.reading = (converter, position, field) -> converter.fromText(field, delimiter == ';');
        this.skipFooter = skipFooter;
        this.width = width;
    }

    static void read(CsvFile file, FileInput input, RecordShape shape, RecordSink sink, Consumer<String> notes) {
        file.refuseOtherFormats();

        if (!input.header()) {
            readWithoutHeader(file, shape, sink, notes);
            return;
        }
        CsvLayout layout = CsvLayout.of(file);
        layout.notes().forEach(notes);
        CsvRow header = layout.header();
        List<String> names =
                IntStream.range(0, header.size()).mapToObj(header::text).toList();
        var records = new TableRecords(shape, names, file.location().atLine(header.line()), sink, notes);
        CsvBody.read(
                        file,
                        layout,
                        new CsvRecords(records, layout.delimiter(), input.text().skipFooter(), header.extent()))
                .forEach(notes);
    }

    private static void readWithoutHeader(CsvFile file, RecordShape shape, RecordSink sink, Consumer<String> notes) {
        char delimiter = file.options().delimiter().orElse(',');
        try (var rows = new CsvRows(file, delimiter, false)) {
            rows.skipLines(file.options().skipRows().orElse(0));
            CsvRow first = rows.next();
            if (first == null) {
                return;
            }
            var records = new TableRecords(
                    shape,
                    Collections.nCopies(first.size(), ""),
                    file.location().atLine(first.line()),
                    sink,
                    notes);
            var reader = new CsvRecords(records, delimiter, Optional.empty(), first.size());
            for (CsvRow row = first; row != null; row = rows.next()) {
                reader.acceptIfAsWide(row, row.size(), "line " + first.line());
            }
        }
    }

    private void acceptIfAsWide(CsvRow row, int fields, String model) {
        if (fields == width) {
            accept(row);
        } else {
            records.reject(
                    row.line(),
                    row.fields(),
                    new BadRecord(
                            "the row has " + count(fields, "field") + ", but " + model + " has " + width,
                            "give every row the same fields"));
        }
    }

    @Override
    public void accept(CsvRow row) {
        records.accept(row.line(), row.fields(), reading);
    }

    @Override
    public void ragged(CsvRow row, WarehouseException refusal) {
        Problem problem = refusal.problems().get(0);
        records.reject(row.line(), row.fields(), new BadRecord(problem.cause(), problem.fix()));
    }

    // A row that was cut short looks like a remark, so nothing is skipped unless the user says so.
    @Override
    public boolean takesFooter(List<CsvRow> rows) {
        if (skipFooter.orElse(false)) {
            return false;
        }
        for (CsvRow row : rows) {
            records.reject(
                    row.line(),
                    row.fields(),
                    new BadRecord(
                            "the row (" + Cells.show(row.values().get(0)) + ") looks like a footer or is cut short",
                            "correct it; or set skip_footer: true to leave footers out, or false to read them as data"));
        }
        return true;
    }
}
