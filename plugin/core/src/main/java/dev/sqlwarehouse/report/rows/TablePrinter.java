package dev.sqlwarehouse.report.rows;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.report.TerminalText;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Widening;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Prints rows in aligned columns, for a terminal. */
final class TablePrinter implements RowFormat.Printer {
    private static final int WIDEST_CELL = 120;
    private static final Pattern DOUBLE_WIDTH =
            Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\u3000-\\u303F\\uFF01-\\uFF60]");

    private final List<Column> columns;
    private final Writer out;
    private final List<List<String>> lines = new ArrayList<>();

    TablePrinter(List<Column> columns, Writer out) {
        this.columns = columns;
        this.out = out;
        lines.add(columns.stream().map(column -> shown(column.name())).toList());
    }

    @Override
    public void accept(Row row) {
        lines.add(IntStream.range(0, columns.size())
                .mapToObj(index -> shown(row.text(index)))
                .toList());
    }

    @Override
    public void close() {
        int[] widths = IntStream.range(0, columns.size())
                .map(index -> lines.stream()
                        .mapToInt(line -> width(line.get(index)))
                        .max()
                        .orElse(0))
                .toArray();
        lines.add(1, IntStream.of(widths).mapToObj("-"::repeat).toList());
        var text = new StringBuilder();
        for (List<String> line : lines) {
            String padded = IntStream.range(0, widths.length)
                    .mapToObj(index -> pad(
                            line.get(index),
                            widths[index],
                            Widening.isNumber(columns.get(index).type())))
                    .collect(joining("  "));
            text.append(padded.stripTrailing()).append('\n');
        }
        try {
            out.append(text).flush();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String shown(String cell) {
        String line = TerminalText.inert(cell).replace("\n", "\\n").replace("\t", "\\t");
        return line.length() > WIDEST_CELL ? line.substring(0, WIDEST_CELL - 3) + "..." : line;
    }

    private static String pad(String cell, int width, boolean toTheRight) {
        String space = " ".repeat(width - width(cell));
        return toTheRight ? space + cell : cell + space;
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length())
                + (int) DOUBLE_WIDTH.matcher(cell).results().count();
    }
}
