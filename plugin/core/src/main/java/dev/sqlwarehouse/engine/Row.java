package dev.sqlwarehouse.engine;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Represents one row of a result, with every value as text. */
public record Row(List<@Nullable String> cells) {
    public String text(int index) {
        return requireNonNullElse(cells.get(index), "NULL");
    }

    /** Returns a count, where NULL, as from a sum over no rows, is 0. */
    public long count(int index) {
        String cell = cells.get(index);
        return cell == null ? 0 : Long.parseLong(cell);
    }
}
