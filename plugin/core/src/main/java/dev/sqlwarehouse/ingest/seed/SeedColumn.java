package dev.sqlwarehouse.ingest.seed;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.ingest.values.CellConverter;
import dev.sqlwarehouse.ingest.values.Cells;
import dev.sqlwarehouse.sql.Column;
import java.util.function.Consumer;

/** Looks at every value of one column in the first pass, then says how to load it. */
public sealed interface SeedColumn permits DeclaredColumn, InferredColumn {
    /** Holds a column with the conversion of its cells. */
    record Decision(Column column, CellConverter converter) {}

    /** Takes a cell that is not NULL. */
    void add(String cell, int line);

    NumberEvidence numbers();

    DateEvidence dates();

    Decision decide(ValueConventions conventions, Consumer<String> notes);

    static WarehouseException ambiguousNumber(CsvFile file, String column, ExampleValue value) {
        return file.refusal(
                value.line(),
                Cells.show(value.text()) + " in column " + column
                        + " may have decimals or a thousands mark, and no other value settles it",
                "set decimal_separator to \".\" or \",\"; if it is not a number, make it varchar in column_types");
    }

    static WarehouseException ambiguousDate(CsvFile file, String column, ExampleValue value) {
        String mark = value.text().contains("/") ? "/" : "-";
        return file.refusal(
                value.line(),
                Cells.show(value.text()) + " in column " + column
                        + " may have the day or the month first, and no other value settles it",
                "set date_format to " + String.join(mark, "dd", "MM", "yyyy") + " or "
                        + String.join(mark, "MM", "dd", "yyyy"));
    }
}
