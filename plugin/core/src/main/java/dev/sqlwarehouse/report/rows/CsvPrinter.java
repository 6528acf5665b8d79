package dev.sqlwarehouse.report.rows;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Widening;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints rows as CSV, in which NULL is an empty cell and the empty string is {@code ""}, as in seeds. */
final class CsvPrinter implements RowFormat.Printer {
    private static final Pattern FORMULA = Pattern.compile("(?![+-][\\d.]*$)[=+\\-@\\t\\r]");

    private final List<Column> columns;
    private final CsvWriter csv;

    private final boolean escapesFormulas;

    CsvPrinter(List<Column> columns, Writer out, boolean escapesFormulas) {
        this.columns = columns;
        this.escapesFormulas = escapesFormulas;
        this.csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .build(out);
        csv.writeRecord(columns.stream().map(column -> asText(column.name())).toList());
    }

    @Override
    public void accept(Row row) {
        List<@Nullable String> cells = new ArrayList<>(row.cells());
        for (int index = 0; index < cells.size(); index++) {
            String cell = cells.get(index);
            if (cell != null && !Widening.isNumber(columns.get(index).type())) {
                cells.set(index, asText(cell));
            }
        }
        csv.writeRecord(cells);
    }

    // A spreadsheet would run such a cell as a formula.
    private String asText(String cell) {
        return escapesFormulas && FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
    }

    @Override
    public void close() {
        try {
            csv.flush();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
