package dev.sqlwarehouse.report.rows;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.sql.Column;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;

/** Lists the ways to print rows. */
public enum RowFormat {
    TABLE,
    CSV,
    JSON;

    /** Takes rows one by one. Closing finishes the output, but leaves the writer open. */
    public interface Printer extends Consumer<Row>, AutoCloseable {
        @Override
        void close();
    }

    public Printer open(List<Column> columns, Writer out) {
        return switch (this) {
            case TABLE -> new TablePrinter(columns, out);
            case CSV -> new CsvPrinter(columns, out);
            case JSON -> new JsonPrinter(columns, out);
        };
    }

    public String print(List<Column> columns, List<Row> rows) {
        var text = new StringWriter();
        try (Printer printer = open(columns, text)) {
            rows.forEach(printer);
        }
        return text.toString().stripTrailing();
    }
}
