package dev.sqlwarehouse.engine.catalog;

import dev.sqlwarehouse.engine.dialect.Dialect;
import java.util.Optional;

/**
 * Holds what an engine can tell of a table's changes without comparing its rows.
 *
 * @param storage changes when the table is emptied or made anew
 * @param shape changes when its columns, with the same names and types, come to read or sort otherwise
 * @param rowHash a number for the version of a row, which changes with any write, and is cheaper than {@link Dialect#rowHash}
 */
public record TableVersion(String storage, String shape, Optional<String> rowHash) {
    public static final TableVersion UNKNOWN = new TableVersion("", "", Optional.empty());
}
