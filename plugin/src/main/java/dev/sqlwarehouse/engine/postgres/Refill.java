package dev.sqlwarehouse.engine.postgres;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Target;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.List;

/** Replaces a table's rows and columns in place, for a table that cannot be swapped without losing what is tied to it. */
record Refill(Session session, Target target, Relation table, Relation staged) {
    void run() {
        List<Column> present = session.describe("select * from " + table.quoted());
        List<Column> wanted = session.describe("select * from " + staged.quoted());
        session.execute("delete from " + table.quoted());
        List<String> changes = new ArrayList<>();
        present.stream()
                .filter(column -> !Column.names(wanted).contains(column.name()))
                .forEach(column -> changes.add("drop column " + column.quoted()));
        for (Column column : wanted) {
            String type = session.dialect().type(column.type());
            if (!Column.names(present).contains(column.name())) {
                changes.add("add column " + column.quoted() + " " + type);
            } else if (!present.contains(column)) {
                changes.add("alter column " + column.quoted() + " type " + type + " using null");
            }
        }
        if (!changes.isEmpty()) {
            PoliteLock.run(
                    session,
                    target,
                    table,
                    () -> session.execute("alter table " + table.quoted() + " " + String.join(", ", changes)));
        }
        session.execute(session.dialect().insert(table, wanted, staged.quoted()));
    }
}
