package dev.sqlwarehouse.engine;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.load.BulkLoader;
import dev.sqlwarehouse.engine.load.ParquetFile;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import dev.sqlwarehouse.sql.SqlText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Changes tables and views through one session. Each engine says here how it applies a {@link Step}. */
public abstract class TableWriter {
    protected final Session session;
    protected final Dialect dialect;
    private volatile boolean leftScratch;

    protected TableWriter(Session session) {
        this.session = session;
        this.dialect = session.dialect();
    }

    /** Brings the planner's statistics up to date if many rows have changed, on an engine that would not do so in time. */
    public void refreshStatistics(Relation table) {}

    /** Gathers the statistics of a scratch table that has just been filled with so many rows. */
    public void analyze(Relation table, long rows) {}

    /** Merges the small files of a table that grows by many small writes, on an engine that leaves them. */
    public void compact(Relation table) {}

    /** Deletes what only the old snapshots of one of the plugin's own tables need. */
    public void expireSnapshots(Relation table) {}

    /** Streams rows into a table that has exactly these columns. */
    public abstract void load(Relation table, List<Column> columns, RowSource rows);

    /** Makes a scratch table of these rows, and returns what reads them in a FROM clause. */
    public String stage(Relation scratch, List<Column> columns, RowSource rows) {
        session.execute(dialect.createTemporary(scratch, dialect.noRows(columns)));
        load(scratch, columns, rows);
        return dialect.name(scratch);
    }

    /** Writes a query's rows to a local file with their exact values, and returns their number. */
    public long writeParquet(String query, Path file) throws IOException {
        String flat = flattened(query);
        return ParquetFile.service()
                .write(file, session.describe(flat), rows -> session.read(flat, Long.MAX_VALUE, columns -> rows));
    }

    /** Returns the query with its nested values as JSON. One without any stays as it is, and so keeps its order. */
    public final String flattened(String query) {
        List<Column> columns = session.describe(query);
        return columns.stream().allMatch(column -> dialect.nestedAsJson(column).isEmpty())
                ? query
                : columns.stream()
                        .map(column -> dialect.nestedAsJson(column).orElse(dialect.name(column)) + " as "
                                + dialect.name(column))
                        .collect(joining(", ", "select ", " from " + SqlText.nested(query) + " as q"));
    }

    /** The result is empty where rows reach the engine only within statements. */
    public Optional<BulkLoader> bulkLoader() {
        return Optional.empty();
    }

    /** Returns the rows that it wrote, or -1 where it moved a staged table or made a view. */
    protected abstract long replace(Step.Replace step);

    /** Applies the steps, all or none. Returns the rows that a replacement wrote, or else the most that any step did, or -1 if that is unknown. */
    public long publish(List<Step> steps) {
        return session.atomically(() -> applyAll(steps));
    }

    protected final long applyAll(List<Step> steps) {
        long rows = -1;
        for (Step step : steps) {
            if (step instanceof Step.Append append) {
                load(append.table(), append.columns(), append.rows()::forEach);
            } else if (step instanceof Step.DropIndex drop) {
                dropIndex(drop.table().sibling(drop.name()));
            } else if (step instanceof Step.Write write && write.joins() == Step.Joins.HASHED) {
                session.hashingJoins(() -> session.execute(write.sql()));
            } else if (step instanceof Step.Write write && write.joins() == Step.Joins.BY_INDEX) {
                rows = Math.max(rows, session.preferringIndexes(() -> session.execute(write.sql())));
            } else if (step instanceof Step.Replace replace) {
                // Rows that were not staged are only now computed.
                rows = replace.staged().isEmpty() && replace.kind() == RelationKind.TABLE
                        ? session.during(Phase.QUERY, () -> replace(replace))
                        : replace(replace);
            } else if (step instanceof Step.Grant grant) {
                grant(grant.relation(), grant.rolesByPrivilege());
            } else if (step instanceof Step.Constrain constrain) {
                constrain(constrain);
            } else if (step instanceof Step.DropAttachments drop) {
                dropAttachments(drop);
            } else if (step instanceof Step.Rename rename) {
                rename(rename);
            } else if (step instanceof Step.AddColumns add) {
                addColumns(add);
            } else if (step instanceof Step.Write write) {
                rows = Math.max(rows, session.execute(write.sql()));
            } else {
                step.outline(dialect).forEach(session::execute);
            }
        }
        return rows;
    }

    /** Is called only on an engine whose dialect {@link Dialect#addsConstraints adds constraints}. */
    protected void constrain(Step.Constrain step) {
        throw new UnsupportedOperationException();
    }

    protected void dropAttachments(Step.DropAttachments step) {
        throw new UnsupportedOperationException();
    }

    protected void dropIndex(Relation index) {
        session.execute("drop index " + dialect.name(index));
    }

    /** Refuses where a view that the run does not replace would stop working. */
    protected abstract void rename(Step.Rename step);

    protected void addColumns(Step.AddColumns step) {
        step.columns().forEach(column -> session.execute(dialect.addColumn(step.table(), column)));
    }

    /** Comments on the relation, under the empty name, and on those of the named columns that it has. */
    public final void comment(Relation relation, RelationKind kind, Map<String, String> comments) {
        String name = dialect.name(relation);
        List<Column> columns = comments.isEmpty() ? List.of() : session.describe("select * from " + name);
        comments.forEach((subject, text) -> (subject.isEmpty()
                        ? Optional.of(kind + " " + name)
                        : Column.find(columns, subject).map(column -> "column " + name + "." + dialect.name(column)))
                .ifPresent(what ->
                        session.execute("comment on " + what + " is " + (text.isBlank() ? "null" : literal(text)))));
    }

    /** Gives each named privilege to exactly these roles. Nothing happens on an engine without users. */
    protected void grant(Relation relation, Map<String, List<String>> rolesByPrivilege) {}

    /** Lets those of these roles that exist look into a schema. Returns the ones that still cannot. */
    public List<String> grantUsage(String schema, Set<String> roles) {
        return List.of();
    }

    /** Runs a statement that creates and fills {@code table}, and returns its rows. */
    public long fill(Relation table, String statement) {
        return session.execute(statement);
    }

    /** Fails on an engine whose catalog turns out to have no views. It may use the scratch name to find out. */
    public void requireViews(Relation scratch) {}

    public void createSchema(String schema) {
        session.execute("create schema if not exists " + dialect.quote(schema));
    }

    /** Drops a scratch relation, even after the session has been cancelled. */
    public final void discard(Relation scratch, RelationKind kind) {
        session.cleanUp("drop " + kind + " if exists " + dialect.name(scratch));
    }

    /** Notes that a scratch relation could not be dropped yet, so that the end of the run tries again. */
    protected final void noteLeftover() {
        leftScratch = true;
    }

    final boolean hasLeftovers() {
        return leftScratch;
    }
}
