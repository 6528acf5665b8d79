package dev.sqlwarehouse.ingest.csv;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Holds the latest rows of a file, up to a number and up to a size, so that memory does not grow with the file. */
final class RowWindow {
    private static final int CHARACTERS_A_ROW = 4_000;
    private static final int FEWEST_ROWS = 3;

    private final int mostRows;
    private final Deque<CsvRow> rows = new ArrayDeque<>();
    private long characters;

    RowWindow(int mostRows) {
        this.mostRows = mostRows;
    }

    /** {@code leaving} takes each row for which there is no longer room, while the window still holds it. */
    void add(CsvRow row, Consumer<CsvRow> leaving) {
        rows.add(row);
        characters += sizeOf(row);
        while (rows.size() > mostRows
                || (rows.size() > FEWEST_ROWS && characters > (long) mostRows * CHARACTERS_A_ROW)) {
            leaving.accept(rows.element());
            characters -= sizeOf(rows.remove());
        }
    }

    void clear() {
        rows.clear();
        characters = 0;
    }

    List<CsvRow> rows() {
        return List.copyOf(rows);
    }

    /** A field costs memory even where it is empty. */
    private static long sizeOf(CsvRow row) {
        long size = 0;
        for (String field : row.fields()) {
            size += 4 + (field == null ? 0 : field.length());
        }
        return size;
    }
}
