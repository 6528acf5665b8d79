package dev.sqlwarehouse.ingest.csv;

import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.ingest.values.ParsedNumber;
import dev.sqlwarehouse.sql.SqlType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Tells the remarks and totals that reports put below a table from its last rows. In doubt, a row is data. */
final class CsvFooter {
    private static final List<String> TOTAL_LABELS =
            List.of("total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "总计", "合計", "итого");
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

    /** A quick test, asked of every row. */
    boolean mayInclude(CsvRow row) {
        return file.options().skipFooter().orElse(true)
                && namedWidth > 1
                && row.extent() > 0
                && (row.extent() == 1 || isRagged(row) || hasTotalLabel(row));
    }

    /** Whether these last rows of the file are all footer. */
    boolean consistsOf(List<CsvRow> rows, boolean firstColumnTyped) {
        CsvRow first = rows.get(0);
        return IntStream.range(0, rows.size()).allMatch(index -> {
            CsvRow row = rows.get(index);
            if (hasTotalLabel(row) && file.options().skipFooter().orElse(false)) {
                return true;
            }
            if (!isRagged(row) && firstColumnDeclaredText) {
                return false;
            }
            if (hasTotalLabel(row)) {
                return firstColumnTyped || addsUp(row, first.line());
            }
            return isRemark(row, index > 0 || row.followsBlankRow(), firstColumnTyped);
        });
    }

    /** A note for a last row that was kept although it resembles a footer. */
    Optional<String> doubtAbout(CsvRow row) {
        return hasTotalLabel(row) || row.followsBlankRow()
                ? Optional.of("kept line " + row.line() + " (" + Cells.show(row.text(0))
                        + ") as data; if it is a footer, delete it or set skip_footer: true")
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
        String text = row.text(0);
        if (text.isEmpty() || Cells.isDigit(text.charAt(0))) {
            return false;
        }
        for (String label : TOTAL_LABELS) {
            int length = label.length();
            if ((text.length() == length || (text.length() > length && text.charAt(length) == ':'))
                    && text.regionMatches(true, 0, label, 0, length)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the row's last number is the sum of its column. It costs a pass, but few files get this far. */
    private boolean addsUp(CsvRow totals, int footerLine) {
        int position = totals.extent() - 1;
        while (position > 0 && !Cells.looksTyped(totals.text(position))) {
            position--;
        }
        return addsUp(totals, position, '.', footerLine) || addsUp(totals, position, ',', footerLine);
    }

    private boolean addsUp(CsvRow totals, int position, char decimalSeparator, int footerLine) {
        ParsedNumber total = ParsedNumber.parse(totals.text(position), decimalSeparator);
        if (total == null) {
            return false;
        }
        BigDecimal sum = BigDecimal.ZERO;
        long terms = 0;
        try (CsvRows rows = CsvBody.openBelowHeader(file, layout)) {
            for (CsvRow row = rows.next(); row != null && row.line() < footerLine; row = rows.next()) {
                ParsedNumber term = ParsedNumber.parse(row.text(position), decimalSeparator);
                if (term != null) {
                    sum = sum.add(term.value());
                    terms++;
                }
            }
        }
        return terms > 1 && sum.signum() != 0 && sum.compareTo(total.value()) == 0;
    }
}
