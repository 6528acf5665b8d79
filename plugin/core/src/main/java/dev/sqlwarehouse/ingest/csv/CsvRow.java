package dev.sqlwarehouse.ingest.csv;

import dev.sqlwarehouse.ingest.values.Cells;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds one record, with the line on which it starts. An empty field is null unless it was quoted.
 *
 * @param extent the number of fields, less the blank ones at the end
 */
public record CsvRow(int line, List<@Nullable String> fields, int extent, boolean followsBlankRow) {
    public static CsvRow of(int line, List<@Nullable String> fields, boolean followsBlankRow) {
        int extent = fields.size();
        while (extent > 0 && Cells.trim(fields.get(extent - 1)).isEmpty()) {
            extent--;
        }
        return new CsvRow(line, fields, extent, followsBlankRow);
    }

    /** A lone "" is not blank, since that is how a one-column file spells the empty string. */
    public boolean isBlank() {
        return extent == 0 && !(size() == 1 && "".equals(field(0)));
    }

    public int size() {
        return fields.size();
    }

    /** Returns the field as written, or null past the row's end. */
    @Nullable
    public String field(int position) {
        return position < fields.size() ? fields.get(position) : null;
    }

    /** Returns the field without the spaces around it, which may leave nothing. */
    public String text(int position) {
        return Cells.trim(field(position));
    }

    /** Returns the fields that are not blank. */
    public List<String> values() {
        return fields.stream().map(Cells::trim).filter(text -> !text.isEmpty()).toList();
    }
}
