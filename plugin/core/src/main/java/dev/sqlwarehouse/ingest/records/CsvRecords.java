package dev.sqlwarehouse.ingest.records;

import static dev.sqlwarehouse.diagnostic.Spelling.count;

import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.csv.CsvBody;
import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.ingest.csv.CsvLayout;
import dev.sqlwarehouse.ingest.csv.CsvRow;
import dev.sqlwarehouse.ingest.csv.CsvRows;
import dev.sqlwarehouse.ingest.csv.CsvTotals;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.project.pipe.FileInput;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads the records of a CSV file that a pipe reads. */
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
        layoutOf(file, input, shape).ifPresent(layout -> {
            layout.notes().forEach(notes);
            if (layout.hasHeader()) {
                CsvBody.read(file, layout, of(file, layout, shape, sink, notes)).forEach(notes);
            } else {
                readWithoutHeader(file, layout, shape, sink, notes);
            }
        });
    }

    /** Returns nothing for a file that has neither a header nor rows. */
    static Optional<CsvLayout> layoutOf(CsvFile file, FileInput input, RecordShape shape) {
        if (!input.header()) {
            return CsvLayout.withoutHeader(file);
        }
        CsvLayout layout = CsvLayout.of(file, shape.fieldNames());
        // Where all columns go by position, no name confirms the header.
        if (shape.fieldNames().isEmpty()
                && file.options().skipRows().isEmpty()
                && layout.header().values().stream().anyMatch(Cells::looksTyped)) {
            throw CsvLayout.looksLikeData(file, layout.header());
        }
        return Optional.of(layout);
    }

    private static CsvRecords of(
            CsvFile file, CsvLayout layout, RecordShape shape, RecordSink sink, Consumer<String> notes) {
        CsvRow header = layout.header();
        var records = new TableRecords(shape, layout.names(), file.location().atLine(header.line()), sink, notes);
        return new CsvRecords(records, layout.delimiter(), file.options().skipFooter(), header.size());
    }

    private static void readWithoutHeader(
            CsvFile file, CsvLayout layout, RecordShape shape, RecordSink sink, Consumer<String> notes) {
        CsvRecords reader = of(file, layout, shape, sink, notes);
        var totals = new CsvTotals(
                file,
                layout,
                row -> reader.acceptIfAsWide(
                        row, row.size(), "line " + layout.header().line()),
                total -> {
                    if (reader.skipFooter.isEmpty()) {
                        reader.takesTotal(total);
                    } else {
                        notes.accept("skipped the total on line " + total.row().line());
                    }
                });
        try (CsvRows rows = layout.openData(file)) {
            for (CsvRow row = rows.next(); row != null; row = rows.next()) {
                totals.add(row);
            }
        }
        totals.end();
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

    @Override
    public boolean takesTotal(CsvTotals.Total total) {
        records.reject(total.row().line(), total.row().fields(), new BadRecord(total.cause(), CsvTotals.FIX));
        return true;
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
