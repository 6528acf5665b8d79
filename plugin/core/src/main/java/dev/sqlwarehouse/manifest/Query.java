package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import java.util.Map;

/**
 * Holds compiled SQL, and the file that it came from. {@code body} is the template's own part, without the ephemeral models. It
 * is {@code provisional} where empty lists stood in for what a template reads from the warehouse.
 */
public record Query(Sql sql, Sql body, TextFile template, boolean provisional) {
    public Query(Sql sql, Sql body, TextFile template) {
        this(sql, body, template, false);
    }

    /** Returns the text for people to read. */
    public String listing() {
        return provisional
                ? "-- Provisional: a template reads the warehouse, and was given empty lists here. A run renders it again.\n"
                        + text()
                : text();
    }
    /** Returns the SQL that reads the real relations. */
    public String text() {
        return sql.text();
    }

    public Query rebind(Map<String, Referent> referentsById) {
        return new Query(sql.rebind(referentsById), body.rebind(referentsById), template, provisional);
    }
}
