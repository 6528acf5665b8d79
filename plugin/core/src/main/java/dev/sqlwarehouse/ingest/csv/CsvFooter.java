package dev.sqlwarehouse.ingest.csv;

import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Tells the remarks that reports put below a table from its last rows. In doubt, a row is data. */
final class CsvFooter {
    private static final String REMARK_MARKS = "#`(*";

    private final CsvFile file;
    private final CsvLayout layout;
    private final int namedWidth;
    private final boolean firstColumnDeclaredText;

    CsvFooter(CsvFile file, CsvLayout layout) {
        this.file = file;
        this.layout = layout;
        this.namedWidth = layout.header().extent();
        this.firstColumnDeclaredText = file.options().columnTypes().entrySet().stream()
                .anyMatch(declared ->
                        declared.getKey().equalsIgnoreCase(layout.header().text(0))
                                && SqlType.parse(declared.getValue()) instanceof SqlType.Text);
    }

    /** This is a quick test, which is asked of every row. */
    boolean mayInclude(CsvRow row) {
        return file.options().skipFooter().orElse(true)
                && namedWidth > 1
                && row.extent() > 0
                && (row.extent() == 1 || isRagged(row));
    }

    boolean firstColumnDeclaredText() {
        return firstColumnDeclaredText;
    }

    /** Returns whether these last rows of the file are all footer. */
    boolean consistsOf(List<CsvRow> rows, boolean belowTotal, boolean firstColumnTyped) {
        return IntStream.range(0, rows.size()).allMatch(index -> {
            CsvRow row = rows.get(index);
            if (!isRagged(row) && firstColumnDeclaredText) {
                return false;
            }
            return (hasTotalLabel(row) && (firstColumnTyped || isRagged(row)))
                    || isRemark(row, index > 0 || belowTotal || row.followsBlankRow(), firstColumnTyped);
        });
    }

    /** Returns whether a row that reads as a remark lacks all that would make it surely one. */
    boolean mayBeData(CsvRow row) {
        String text = row.text(0);
        return !row.followsBlankRow()
                && REMARK_MARKS.indexOf(text.charAt(0)) < 0
                && !text.contains(": ")
                && !hasTotalLabel(row)
                && !(isRagged(row) && text.contains(" "));
    }

    /** Returns a note for a last row that was kept although it resembles a footer. */
    Optional<String> doubtAbout(CsvRow row) {
        return hasTotalLabel(row) || row.followsBlankRow()
                ? Optional.of("kept line " + row.line() + " (" + Cells.show(row.text(0))
                        + ") as data; if it is a footer, delete it")
                : Optional.empty();
    }

    private boolean isRemark(CsvRow row, boolean standsApart, boolean firstColumnTyped) {
        String text = row.text(0);
        if (text.isEmpty() || Cells.looksTyped(text)) {
            return false;
        }
        boolean marked = REMARK_MARKS.indexOf(text.charAt(0)) >= 0;
        boolean sentence = text.contains(" ") && !Cells.isDigit(text.charAt(0));
        if (row.size() == 1) {
            return text.startsWith("```")
                    || (marked && sentence)
                    || (standsApart && text.contains(" "))
                    || (firstColumnTyped && text.chars().anyMatch(Character::isLetter));
        }
        return (firstColumnTyped && (row.extent() == 1 ? standsApart || sentence : standsApart && sentence))
                || (standsApart && (marked || text.contains(": ")));
    }

    private boolean isRagged(CsvRow row) {
        return row.size() < namedWidth || row.extent() > layout.header().size();
    }

    private static boolean hasTotalLabel(CsvRow row) {
        return TotalLabels.isLabel(row.text(0));
    }
}
