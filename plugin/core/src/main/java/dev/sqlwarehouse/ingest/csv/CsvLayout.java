package dev.sqlwarehouse.ingest.csv;

import static dev.sqlwarehouse.diagnostic.Spelling.count;
import static java.util.Comparator.comparingLong;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.values.Cells;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Says where the table lies in a file and how its fields are separated.
 *
 * @param header the first row, in a file that has no header
 * @param padded whether the file puts spaces after its delimiters, as the header shows
 */
public record CsvLayout(char delimiter, CsvRow header, boolean hasHeader, boolean padded, List<String> notes) {
    private static final List<Character> USUAL_DELIMITERS = List.of(',', ';', '\t', '|');
    private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=([^\"])\"?[,;\\t| ]*");
    private static final Comparator<CsvSample> FIT =
            comparingLong(CsvSample::rowsThatFit).thenComparingInt(CsvSample::width);

    /** {@code expected} are the names of the fields that the reader wants, if it knows any. They show which row is the header. */
    public static CsvLayout of(CsvFile file, Collection<String> expected) {
        refuseBadSettings(file);
        file.refuseOtherFormats();
        Optional<Character> hint = excelHint(file);
        int linesToSkip = Math.max(file.options().skipRows().orElse(0), hint.isPresent() ? 1 : 0);
        Optional<Character> given = file.options().delimiter().or(() -> hint);
        if (file.options().skipRows().isEmpty()) {
            Optional<HeaderSearch.Candidate> named = new HeaderSearch(file, linesToSkip, expected)
                    .among(given.map(List::of).orElse(USUAL_DELIMITERS));
            if (named.isPresent()) {
                return of(
                        named.get().delimiter(),
                        named.get().firstRow(),
                        named.get().row());
            }
        }
        CsvSample sample = given.map(delimiter -> CsvSample.read(file, delimiter, linesToSkip))
                .orElseGet(() -> bestSample(file, linesToSkip));
        if (sample.failure().isPresent()) {
            throw sample.failure().get();
        }
        if (sample.rows().isEmpty()) {
            throw file.options().skipRows().orElse(0) > 0
                    ? file.refusal(0, "no header follows the skipped lines", "lower skip_rows")
                    : file.refusal(1, "the file is empty", "give it at least a header with the column names");
        }
        int index = file.options().skipRows().isPresent() ? 0 : headerIndex(file, sample);
        CsvRow header = sample.rows().get(index);
        if (file.options().skipRows().isEmpty() && Cells.looksTyped(header.text(0))) {
            throw looksLikeData(file, header);
        }
        return of(sample.delimiter(), sample.rows().get(0), header);
    }

    /** Returns the refusal of a header with a value in it, since a file without one would lose its first row. */
    public static WarehouseException looksLikeData(CsvFile file, CsvRow header) {
        return file.refusal(
                header.line(),
                "this line would be the header, but "
                        + Cells.show(header.values().stream()
                                .filter(Cells::looksTyped)
                                .findFirst()
                                .orElseThrow()) + " looks like a value",
                "if it is the header, set skip_rows: " + (header.line() - 1)
                        + "; otherwise add a line of column names, or give a pipe header: false");
    }

    private static CsvLayout of(char delimiter, CsvRow first, CsvRow header) {
        return new CsvLayout(delimiter, header, true, isPadded(header), notes(first, header));
    }

    /** Returns a name for each field, which is empty where the file gives none. */
    public List<String> names() {
        return IntStream.range(0, header.size())
                .mapToObj(position -> hasHeader ? header.text(position) : "")
                .toList();
    }

    /** Returns whether the row is the header once more, as where two exports were joined. The second may bring its byte order mark. */
    public boolean isRepeatedBy(CsvRow row) {
        return hasHeader
                && header.extent() > 1
                && Objects.equals(row.field(1), header.field(1))
                && IntStream.range(0, header.extent())
                        .allMatch(position ->
                                row.text(position).replaceAll("[\uFEFF\"]", "").equals(header.text(position)));
    }

    /** Opens the file at its first row of data. */
    public CsvRows openData(CsvFile file) {
        var rows = new CsvRows(file, delimiter, padded);
        try {
            rows.skipLines(header.line() - 1);
            if (hasHeader) {
                rows.next();
            }
            return rows;
        } catch (WarehouseException failure) {
            rows.close();
            throw failure;
        }
    }

    /** Returns the layout of a file that has no header, or nothing if it has no rows either. */
    public static Optional<CsvLayout> withoutHeader(CsvFile file) {
        file.refuseOtherFormats();
        char delimiter = file.options().delimiter().orElse(',');
        try (var rows = new CsvRows(file, delimiter, false)) {
            rows.skipLines(file.options().skipRows().orElse(0));
            return Optional.ofNullable(rows.next())
                    .map(first -> new CsvLayout(delimiter, first, false, false, List.of()));
        }
    }

    private static void refuseBadSettings(CsvFile file) {
        if (file.options()
                .delimiter()
                .filter(given -> "\"\r\n".indexOf(given) >= 0)
                .isPresent()) {
            throw file.refusal(0, "delimiter cannot be a quote or a line break", "use the character between fields");
        }
        if (file.options().skipRows().orElse(0) < 0) {
            throw file.refusal(0, "skip_rows cannot be negative", "give the number of lines above the header");
        }
    }

    private static Optional<Character> excelHint(CsvFile file) {
        try (var rows = new CsvRows(file, ',', false)) {
            Matcher hint = EXCEL_HINT.matcher(rows.peekLine());
            return hint.matches() ? Optional.of(hint.group(1).charAt(0)) : Optional.empty();
        }
    }

    private static CsvSample bestSample(CsvFile file, int linesToSkip) {
        List<CsvSample> samples = USUAL_DELIMITERS.stream()
                .map(delimiter -> CsvSample.read(file, delimiter, linesToSkip))
                .toList();
        boolean headerIsFirst = file.options().skipRows().isPresent();
        boolean decimalComma = file.options().decimalSeparator().equals(Optional.of(','));
        List<CsvSample> tables = samples.stream()
                .filter(sample -> sample.isTable()
                        && (sample.rows().get(0).size() > 1
                                || sample.isClearlyHeader(sample.firstBelowTitles())
                                || !(sample.delimiter() == ',' ? decimalComma : headerIsFirst)))
                .sorted(FIT.reversed())
                .toList();
        if (tables.isEmpty()) {
            return samples.get(USUAL_DELIMITERS.indexOf(decimalComma ? ';' : ','));
        }
        CsvSample best = tables.get(0);
        List<CsvSample> tied =
                tables.stream().filter(other -> FIT.compare(other, best) == 0).toList();
        if (tied.size() == 1) {
            return best;
        }
        // Nobody types a tab inside a column name.
        return tied.stream()
                .filter(sample -> sample.delimiter() == '\t')
                .findFirst()
                .orElseThrow(() -> file.refusal(
                        best.rows().get(0).line(),
                        "both '" + best.delimiter() + "' and '" + tied.get(1).delimiter() + "' split the rows into "
                                + count(best.width(), "column"),
                        "set delimiter to the one that separates the fields"));
    }

    private static int headerIndex(CsvFile file, CsvSample sample) {
        int index = sample.isTable() ? sample.firstBelowTitles() : 0;
        if (index == 0 || sample.isClearlyHeader(index)) {
            return index;
        }
        if (sample.isClearlyData(index)) {
            return 0;
        }
        CsvRow first = sample.rows().get(0);
        int line = sample.rows().get(index).line();
        String otherwise = first.size() == 1
                ? "if the file has one column, set delimiter to a character that it does not hold"
                : "if it is the header, set skip_rows: " + (first.line() - 1);
        throw file.refusal(
                first.line(),
                "cannot tell whether " + Cells.show(first.values().get(0))
                        + " starts the header, or a title above a header on line " + line,
                "if it is a title, set skip_rows: " + (line - 1) + "; " + otherwise);
    }

    private static boolean isPadded(CsvRow header) {
        return header.extent() > 1
                && IntStream.range(1, header.extent())
                        .mapToObj(header::field)
                        .allMatch(name -> name != null && name.startsWith(" "));
    }

    private static List<String> notes(CsvRow first, CsvRow header) {
        List<String> notes = new ArrayList<>();
        if (header.line() > first.line()) {
            int last = header.line() - 1;
            notes.add("skipped the title on "
                    + (last == first.line() ? "line " + last : "lines " + first.line() + " to " + last) + " ("
                    + Cells.show(first.values().stream().findFirst().orElse(""))
                    + "); skip_rows says where the header is");
        }
        return List.copyOf(notes);
    }
}
