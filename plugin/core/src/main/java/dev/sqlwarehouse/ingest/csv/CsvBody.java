package dev.sqlwarehouse.ingest.csv;

import static dev.sqlwarehouse.diagnostic.Spelling.count;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.values.Cells;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes one pass over the data rows: those below the header and above any footer, each checked to fit the header. */
public final class CsvBody {
    private static final int MOST_FOOTER_ROWS = 20;
    private static final int MOST_NAMED = 5;

    private final CsvFile file;
    private final CsvLayout layout;
    private final Listener listener;
    private final int namedWidth;
    private final List<String> notes = new ArrayList<>();
    private final List<String> blankLines = new ArrayList<>();
    private final CsvFooter footer;

    /** Only the end of the file shows whether these are a footer. */
    private final List<CsvRow> held = new ArrayList<>();

    private final List<CsvRow> skippedTotals = new ArrayList<>();
    private boolean belowTotal;
    private long blankRows;
    private @Nullable CsvRow first;
    private @Nullable CsvRow latest;

    /** Takes the data rows. By default a row that does not fit ends the pass, and a footer is left out. */
    @FunctionalInterface
    public interface Listener {
        void accept(CsvRow row);

        default void ragged(CsvRow row, WarehouseException refusal) {
            throw refusal;
        }

        /** Returns whether it takes charge of a total that the user has said nothing about. */
        default boolean takesTotal(CsvTotals.Total total) {
            return false;
        }

        /** Returns whether it takes charge of these last rows, which look like a footer. */
        default boolean takesFooter(List<CsvRow> rows) {
            return false;
        }
    }

    private CsvBody(CsvFile file, CsvLayout layout, Listener listener) {
        this.file = file;
        this.layout = layout;
        this.listener = listener;
        this.footer = new CsvFooter(file, layout);
        this.namedWidth = layout.header().extent();
    }

    /** Returns what the user should be told about the rows that were left out. */
    public static List<String> read(CsvFile file, CsvLayout layout, Listener listener) {
        return new CsvBody(file, layout, listener).read();
    }

    /** Returns whether a file with this last row needs a pass to tell its data from a footer. */
    public static boolean mayEndInFooter(CsvFile file, CsvLayout layout, CsvRow last) {
        return new CsvFooter(file, layout).mayInclude(last);
    }

    private List<String> read() {
        var totals = new CsvTotals(file, layout, this::holdOrAccept, this::leaveOut);
        try (CsvRows rows = layout.openData(file)) {
            rows.includeBlankRows();
            for (CsvRow row = rows.next(); row != null; row = rows.next()) {
                if (row.isBlank() && !(blankRowsAreData() && hasEveryField(row))) {
                    noteSkipped(row);
                } else {
                    totals.add(row);
                }
            }
        }
        totals.end();
        if (!skippedTotals.isEmpty()) {
            CsvRow total = skippedTotals.get(0);
            notes.add("skipped " + count(skippedTotals.size(), "total") + " from line " + total.line() + " ("
                    + Cells.show(total.values().get(0)) + ")"
                    + (file.options().skipFooter().isEmpty() ? "; skip_footer: false reads totals as data" : ""));
        }
        while (!held.isEmpty() && !footer.consistsOf(held, belowTotal, firstColumnLooksTyped())) {
            CsvRow row = held.remove(0);
            accept(row);
            footer.doubtAbout(row).ifPresent(notes::add);
        }
        if (!held.isEmpty() && !listener.takesFooter(held)) {
            if (file.options().skipFooter().isEmpty() && !belowTotal && footer.mayBeData(held.get(0))) {
                throw file.refusal(
                        held.get(0).line(),
                        "the row (" + Cells.show(held.get(0).text(0))
                                + ") may be a remark, or data that lacks its other values",
                        "set skip_footer: true to leave it out, or false to read it as data");
            }
            notes.add("skipped the footer from line " + held.get(0).line() + " ("
                    + Cells.show(held.get(0).values().get(0)) + ")"
                    + (file.options().skipFooter().isEmpty() ? "; skip_footer: false reads it as data" : ""));
        }
        if (blankRows > 0) {
            notes.add("skipped " + count(blankRows, "blank row") + " (line " + String.join(", ", blankLines)
                    + (blankRows > blankLines.size() ? " and on" : "")
                    + "); skip_blank_rows: false reads such a row as NULLs");
        }
        return notes;
    }

    private void holdOrAccept(CsvRow row) {
        if (footer.mayInclude(row)) {
            held.add(row);
            if (held.size() > MOST_FOOTER_ROWS) {
                accept(held.remove(0));
            }
        } else {
            held.forEach(this::accept);
            held.clear();
            belowTotal = false;
            accept(row);
        }
    }

    private void leaveOut(CsvTotals.Total total) {
        belowTotal = held.isEmpty() && latest != null;
        if (file.options().skipFooter().isEmpty()) {
            if (listener.takesTotal(total)) {
                return;
            }
            if (!total.certain() || footer.firstColumnDeclaredText()) {
                throw file.refusal(total.row().line(), total.cause(), CsvTotals.FIX);
            }
        }
        skippedTotals.add(total.row());
    }

    private boolean blankRowsAreData() {
        return !file.options().skipBlankRows().orElse(true);
    }

    /** An empty line is a row only of a file with one column. */
    private boolean hasEveryField(CsvRow row) {
        return namedWidth == 1 || row.size() >= namedWidth;
    }

    private void noteSkipped(CsvRow row) {
        if (file.options().skipBlankRows().isEmpty() && hasEveryField(row)) {
            if (++blankRows <= MOST_NAMED) {
                blankLines.add(String.valueOf(row.line()));
            }
        }
    }

    private boolean firstColumnLooksTyped() {
        return first != null && latest != null && Cells.looksTyped(first.text(0)) && Cells.looksTyped(latest.text(0));
    }

    private void accept(CsvRow row) {
        int width = layout.header().size();
        if (!hasEveryField(row) || (row.size() > width && row.extent() > width)) {
            listener.ragged(row, ragged(row));
            return;
        }
        if (layout.isRepeatedBy(row) && file.options().skipFooter().orElse(true)) {
            listener.ragged(
                    row,
                    file.refusal(
                            row.line(),
                            "the row repeats the header",
                            "delete it, or split the file there; or set skip_footer: false to read it as data"));
            return;
        }
        if (first == null) {
            first = row;
        }
        // Empty fields past the header are harmless only on every row. On some, they betray a shifted value.
        if (row.size() != first.size() && Math.max(row.size(), first.size()) > width) {
            CsvRow longer = row.size() > first.size() ? row : first;
            // The first row has been delivered already, so a doubt about it fails the file.
            if (longer.line() != row.line()) {
                throw ragged(longer);
            }
            listener.ragged(row, ragged(row));
            return;
        }

        latest = row;
        listener.accept(row);
    }

    private WarehouseException ragged(CsvRow row) {
        CsvRow header = layout.header();
        String delimiter = layout.delimiter() == '\t' ? "a tab" : "'" + layout.delimiter() + "'";
        String fix = row.size() > header.size()
                ? "put quotes around a value that holds " + delimiter
                : "give the row a field for every column, or delete it";
        return file.refusal(
                row.line(),
                "the row has " + count(row.size(), "field") + ", but the header on line " + header.line() + " has "
                        + header.size(),
                fix + "; if that line is not the header, set skip_rows; if " + delimiter
                        + " does not separate the fields, set delimiter");
    }
}
