package dev.sqlwarehouse.analysis.algebra;

import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;

/** Represents a column within one query, with a name in SQL that no other has. {@code label} is what the user calls it. */
public record Slot(int id, SqlType type, String label) implements Term.Piece {
    /** Stands in where nothing but the number of rows is wanted. */
    public static final Slot ONE = new Slot(0, SqlType.INTEGER, "");

    public String name() {
        return "c" + id;
    }

    public Column column() {
        return new Column(name(), type);
    }
}
