package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import java.util.Optional;

/** Keeps the rows whose slot has one of the values in the column {@code column} of {@code keys}, or without that, is NULL. */
public record Restriction(Slot slot, Optional<Keys> keys) {
    /** Represents a column of a table. Its NULLs do not count. */
    public record Keys(String table, Column column) {}

    public static Restriction among(Slot slot, String table, Column column) {
        return new Restriction(slot, Optional.of(new Keys(table, column)));
    }

    public Restriction on(Slot other) {
        return new Restriction(other, keys);
    }

    /** Returns a query for the rows that it keeps. */
    public String applyTo(String rows, Dialect dialect) {
        return applyTo(rows, slot.name(), dialect);
    }

    /** Returns a query for the rows that it keeps, where the slot has another name. */
    public String applyTo(String rows, String name, Dialect dialect) {
        return keys.map(wanted -> dialect.among(rows, name, wanted.table(), wanted.column()))
                .orElse("select * from (" + rows + ") as r where r." + name + " is null");
    }
}
