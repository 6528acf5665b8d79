package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import java.util.Map;

/** Compiled SQL, and the file that it came from. {@code body} is the template's own part, without the ephemeral models. */
public record Query(Sql sql, Sql body, TextFile template) {
    /** The SQL that reads the real relations. */
    public String text() {
        return sql.text();
    }

    public Query rebind(Map<String, Referent> referentsById) {
        return new Query(sql.rebind(referentsById), body.rebind(referentsById), template);
    }
}
