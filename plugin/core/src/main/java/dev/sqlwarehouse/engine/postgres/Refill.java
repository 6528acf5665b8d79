package dev.sqlwarehouse.engine.postgres;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Replaces a table's rows and columns in place, for a table that cannot be swapped without losing what is tied to it. */
final class Refill {
    private final Session session;
    private final Dialect dialect;
    private final Attachments attachments;
    private final Relation table;
    private final Relation staged;
    private final List<Column> wanted;
    private final List<String> changes = new ArrayList<>();
    private final List<String> changedColumns = new ArrayList<>();
    private final List<String> comments = new ArrayList<>();
    private final boolean liftsRowSecurity;

    Refill(Attachments attachments, Relation staged) {
        this.session = attachments.session();
        this.dialect = session.dialect();
        this.attachments = attachments;
        this.table = attachments.relation();
        this.staged = staged;
        this.wanted = session.describe("select * from " + dialect.name(staged));
        this.liftsRowSecurity = !attachments
                .texts("select 1 where row_security_active(?::regclass)")
                .isEmpty();
        compareColumns();
        List<String> heirs = attachments.texts(
                "select c.oid::regclass::text from pg_inherits join pg_class c on c.oid = inhrelid where inhparent = ?::regclass and not c.relispartition");
        if (!heirs.isEmpty() && !changedColumns.isEmpty()) {
            throw new WarehouseException(
                    heirs.get(0) + " inherits from " + table + ", and would lose its values of "
                            + String.join(", ", changedColumns),
                    "change those columns yourself first, or end the inheritance");
        }
    }

    private void compareColumns() {
        List<Column> present = session.describe("select * from " + dialect.name(table));
        List<String> generated = attachments.texts(
                "select attname::text from pg_attribute where attrelid = ?::regclass and attgenerated <> ''");
        List<String> moved = toMove(Column.names(present));
        present = new ArrayList<>(present);
        for (Column column : List.copyOf(present)) {
            if (moved.contains(column.name())
                    || (!Column.names(wanted).contains(column.name()) && !generated.contains(column.name()))) {
                present.remove(column);
                changes.add("drop column " + dialect.name(column));
                changedColumns.add(column.name());
            }
        }
        for (Column column : wanted) {
            String type = dialect.type(column.type());
            if (!Column.names(present).contains(column.name())) {
                changes.add("add column " + dialect.name(column) + " " + type);
            } else if (!present.contains(column)) {
                changes.add("alter column " + dialect.name(column) + " type " + type + " using null");
                changedColumns.add(column.name());
            }
        }
    }

    /** Returns the columns that go, move, or change their type. */
    List<String> changedColumns() {
        return changedColumns;
    }

    /**
     * Returns the columns that must be dropped and added again, since PostgreSQL cannot move one. Left out of order, they would
     * be mixed up by a reader that takes columns by position, as a union of stars does.
     */
    private List<String> toMove(List<String> present) {
        List<String> names = Column.names(wanted);
        int inPlace = 0;
        for (String name : present) {
            inPlace += inPlace < names.size() && names.get(inPlace).equals(name) ? 1 : 0;
        }
        List<String> moved =
                names.stream().skip(inPlace).filter(present::contains).toList();
        attachments.columnsWithAttachments().stream()
                .filter(moved::contains)
                .findFirst()
                .ifPresent(column -> {
                    throw new WarehouseException(
                            table
                                    + " is refilled in place, so its columns cannot be put in the query's order without losing what is attached to '"
                                    + column + "'; nothing was written",
                            "keep the order " + String.join(", ", present)
                                    + " and add new columns at the end, or drop the table");
                });
        comments.addAll(attachments.commentsOn(moved));
        return moved;
    }

    /** Returns whether the refill alters the table, so that readers must wait for it. */
    boolean altersTable() {
        return liftsRowSecurity || !changes.isEmpty();
    }

    void run() {
        String name = dialect.name(table);
        if (liftsRowSecurity) {
            session.execute("alter table " + name + " no force row level security");
        }
        // The rows of a table that inherits are its own, but those of a partition are this table's.
        String own = (attachments
                                .texts("select 1 from pg_class where oid = ?::regclass and relkind = 'p'")
                                .isEmpty()
                        ? "only "
                        : "")
                + name;
        session.execute("delete from " + own);
        refuseUnless(count(own) == 0, "kept old rows from being deleted");
        if (!changes.isEmpty()) {
            Set<Attachment> before = new TreeSet<>(attachments.dropStatements().keySet());
            session.execute("alter table " + name + " " + String.join(", ", changes));
            comments.forEach(session::execute);
            before.removeAll(attachments.dropStatements().keySet());
            before.stream()
                    .filter(lost -> lost.kind() != Attachment.Kind.NOT_NULL)
                    .findFirst()
                    .ifPresent(lost -> {
                        throw new WarehouseException(
                                "the " + lost.words() + " no longer fits the new " + table,
                                "keep its columns, or drop it");
                    });
        }
        String columns = dialect.names("", wanted);
        session.execute("insert into " + name + " (" + columns + ") overriding system value select " + columns
                + " from " + dialect.name(staged));
        refuseUnless(count(own) == count(dialect.name(staged)), "kept new rows out of it, or added others");
        if (liftsRowSecurity) {
            session.execute("alter table " + name + " force row level security");
        }
        session.execute("analyze " + name);
    }

    private long count(String rows) {
        return session.query("select count(*) from " + rows).get(0).count(0);
    }

    private void refuseUnless(boolean holds, String what) {
        if (!holds) {
            String culprits = attachments.dropStatements().keySet().stream()
                    .filter(own -> own.kind() == Attachment.Kind.TRIGGER || own.kind() == Attachment.Kind.RULE)
                    .map(Attachment::words)
                    .collect(joining(", "));
            throw new WarehouseException(
                    "a trigger or rule on " + table + " (" + culprits + ") " + what + "; nothing was written",
                    "disable it in a pre_hook and enable it in a post_hook, or drop it");
        }
    }
}
