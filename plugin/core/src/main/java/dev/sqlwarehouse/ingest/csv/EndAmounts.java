package dev.sqlwarehouse.ingest.csv;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds the amounts of a table's first and last rows as doubles. Many ways to divide those rows into data and totals have to be
 * tried for every small file, and this rules most of them out before any exact arithmetic.
 */
final class EndAmounts {
    private final int rowCount;
    private final List<Amounts> columns = new ArrayList<>();

    /** Holds one column's amounts by row, how far each may be off as a sum, and the sum of all rows. */
    @SuppressWarnings("ArrayRecordComponent") // They are never compared.
    private record Amounts(double[] values, double[] slack, double total) {}

    EndAmounts(List<CsvRow> rows, int above, int below, ColumnSums all) {
        this.rowCount = rows.size();
        for (int column = 0; column < all.width(); column++) {
            if (all.terms(column) < 2) {
                continue;
            }
            var amounts = new Amounts(
                    new double[rowCount],
                    new double[rowCount],
                    all.total(column).doubleValue());
            for (int index = first(above, below); index < rowCount; index = after(index, above, below)) {
                BigDecimal amount = all.amount(rows.get(index), column);
                amounts.values()[index] = amount == null ? 0 : amount.doubleValue();
                amounts.slack()[index] = all.mostRounding(column, amounts.values()[index]);
            }
            columns.add(amounts);
        }
    }

    /** Returns whether one of so many rows at the ends may hold a sum of the rows between them. */
    boolean mayAddUp(int above, int below) {
        for (Amounts column : columns) {
            double body = column.total();
            for (int index = first(above, below); index < rowCount; index = after(index, above, below)) {
                body -= column.values()[index];
            }
            for (int index = first(above, below); index < rowCount; index = after(index, above, below)) {
                if (column.values()[index] != 0 && Math.abs(column.values()[index] - body) <= column.slack()[index]) {
                    return true;
                }
            }
        }
        return false;
    }

    private int first(int above, int below) {
        return after(-1, above, below);
    }

    private int after(int index, int above, int below) {
        return index + 1 < above ? index + 1 : Math.max(index + 1, rowCount - below);
    }
}
