package dev.sqlwarehouse.report.rows;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.FileFormat;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;

/** Lists the ways to print rows. */
public enum RowFormat {
    TABLE,
    CSV,
    JSON,
    JSONL,
    PARQUET;

    public static RowFormat of(FileFormat format) {
        return switch (format) {
            case PARQUET -> PARQUET;
            case CSV -> CSV;
            case JSONL -> JSONL;
            case JSON -> JSON;
        };
    }

    /** Takes rows one by one. Closing finishes the output, but leaves the writer open. */
    public interface Printer extends Consumer<Row>, AutoCloseable {
        @Override
        void close();
    }

    public Printer open(List<Column> columns, Writer out) {
        return switch (this) {
            case TABLE -> new TablePrinter(columns, out);
            case CSV -> new CsvPrinter(columns, out, true);
            case JSON, JSONL -> new JsonPrinter(columns, out, this == JSONL);
            case PARQUET ->
                throw new WarehouseException(
                        "only show writes Parquet, and only to a file",
                        "pass -Doutput=rows.parquet to show, or choose another format");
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
