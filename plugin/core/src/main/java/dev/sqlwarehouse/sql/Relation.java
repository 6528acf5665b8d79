package dev.sqlwarehouse.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Holds the name of a table or view. An empty catalog means the connection's own. */
public record Relation(String catalog, String schema, String name) {
    private static final String FILES = "(files)";

    /** Returns the relation of files that are read where they lie, by this call of a table function. */
    public static Relation ofFiles(String call) {
        return new Relation(FILES, "", call);
    }

    public Relation(String schema, String name) {
        this("", schema, name);
    }

    public boolean isFiles() {
        return catalog.equals(FILES);
    }

    public Relation sibling(String otherName) {
        return new Relation(catalog, schema, otherName);
    }

    public Relation lowerCase() {
        return new Relation(
                catalog.toLowerCase(Locale.ROOT), schema.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
    }

    /** Returns the name for people to read. */
    @Override
    public String toString() {
        return isFiles() ? name : String.join(".", parts());
    }

    public List<String> parts() {
        List<String> parts = new ArrayList<>(List.of(catalog, schema, name));
        parts.removeIf(String::isEmpty);
        return parts;
    }
}
