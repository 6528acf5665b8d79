package dev.sqlwarehouse.engine.postgres;

import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.List;

/** Replaces a table's rows and columns in place, for a table that cannot be swapped without losing what is tied to it. */
record Refill(Session session, ConnectionSettings settings, Relation table, Relation staged) {
    void run() {
        List<Column> present =
                session.describe("select * from " + session.dialect().name(table));
        List<Column> wanted =
                session.describe("select * from " + session.dialect().name(staged));
        session.execute("delete from " + session.dialect().name(table));
        List<String> changes = new ArrayList<>();
        present.stream()
                .filter(column -> !Column.names(wanted).contains(column.name()))
                .forEach(
                        column -> changes.add("drop column " + session.dialect().name(column)));
        for (Column column : wanted) {
            String type = session.dialect().type(column.type());
            if (!Column.names(present).contains(column.name())) {
                changes.add("add column " + session.dialect().name(column) + " " + type);
            } else if (!present.contains(column)) {
                changes.add("alter column " + session.dialect().name(column) + " type " + type + " using null");
            }
        }
        if (!changes.isEmpty()) {
            ExclusiveLock.run(
                    session,
                    settings,
                    table,
                    () -> session.execute(
                            "alter table " + session.dialect().name(table) + " " + String.join(", ", changes)));
        }
        session.execute(
                session.dialect().insert(table, wanted, session.dialect().name(staged)));
    }
}
