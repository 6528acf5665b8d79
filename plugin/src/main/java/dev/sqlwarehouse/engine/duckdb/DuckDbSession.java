package dev.sqlwarehouse.engine.duckdb;

import dev.sqlwarehouse.engine.BulkLoader;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.ExistingRelation;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

final class DuckDbSession extends Session {
    private static final Pattern ERROR_LINE = Pattern.compile("(?s)\\s*\\nLINE (\\d+):.*");
    private static final Pattern DRIVER_PREFIX = Pattern.compile(
            "^(java\\.sql\\.SQLException: )?(Invalid Input Error: Attempting to execute an unsuccessful[^\\n]*\\nError: )?");

    private final Set<String> droppedIndexes = new HashSet<>();

    DuckDbSession(Connection connection, Dialect dialect, ConnectionSettings settings) {
        super(connection, dialect, settings);
    }

    @Override
    public Catalog.Listing list(Set<String> schemas) {
        var listing = Catalog.Listing.empty();
        for (Row row : lookUp("""
                select kind, schema_name, name, index_name, sql from (
                  select database_name, 'schema' as kind, schema_name, '' as name, '' as index_name, '' as sql from duckdb_schemas()
                  union all select database_name, 'table', schema_name, table_name, '', '' from duckdb_tables()
                  union all select database_name, 'view', schema_name, view_name, '', sql from duckdb_views() where not internal
                  union all select database_name, 'index', schema_name, table_name, index_name, sql from duckdb_indexes())
                where database_name = current_database()""")) {
            var relation = new Relation(row.text(1), row.text(2));
            switch (row.text(0)) {
                case "schema" -> listing.schemas().add(relation.lowerCase().schema());
                case "table" -> listing.relations().put(relation.lowerCase(), RelationKind.TABLE);
                case "index" -> listing.indexes().add(new Catalog.Index(relation, row.text(3), row.text(4)));
                default -> {
                    listing.relations().put(relation.lowerCase(), RelationKind.VIEW);
                    listing.views().add(new Catalog.View(relation, row.text(4)));
                }
            }
        }
        return listing;
    }

    @Override
    public List<Catalog.View> views() {
        return list(Set.of()).views();
    }

    @Override
    public Set<String> attachments(Relation relation) {
        return Set.copyOf(lookUp(
                (row, context) -> "index " + row.getString(1),
                "select index_name from duckdb_indexes() where database_name = current_database() and lower(schema_name) = lower(?) and lower(table_name) = lower(?)",
                relation.schema(),
                relation.name()));
    }

    /** A streamed result can report a late error as its end, so the rows are all computed first. */
    @Override
    public void read(String query, long most, Function<List<Column>, Consumer<Row>> reader) {
        // Such as EXPLAIN, whose result is whole before it is read.
        if (bindFailure(query).isPresent()) {
            super.read(query, most, reader);
            return;
        }
        Relation result = dialect().temporary(new Relation("", Catalog.SCRATCH_PREFIX + "result"));
        execute(dialect()
                .createTemporary(
                        result,
                        "select * from " + SqlText.nested(query) + (most < Integer.MAX_VALUE ? " limit " + most : "")));
        try {
            super.read("select * from " + dialect().name(result), most, reader);
        } finally {
            discard(result, RelationKind.TABLE);
        }
    }

    /** A transaction that has begun cannot be made read-only. Within one, a query can still advance a sequence. */
    @Override
    protected void refusingWrites(Runnable work) {
        boolean outermost = !isInTransaction();
        atomically(() -> {
            if (outermost) {
                // The driver begins a transaction of its own before the first statement.
                execute("rollback; begin transaction read only");
            }
            work.run();
            return work;
        });
    }

    @Override
    public List<Column> describe(String query) {
        return query("describe select * from " + SqlText.nested(query) + " as q").stream()
                .map(row -> new Column(row.text(0), dialect().parseType(row.text(1))))
                .toList();
    }

    @Override
    public long fill(Relation table, String statement) {
        execute(statement);
        return query("select count(*) from " + dialect().name(table)).get(0).count(0);
    }

    @Override
    protected void dropIndex(Relation index) {
        super.dropIndex(index);
        droppedIndexes.add(index.name());
    }

    @Override
    public long publish(List<Step> steps) {
        droppedIndexes.clear();
        long rows = super.publish(steps);
        // DuckDB 1.5 aborts the process if one transaction drops an index, alters its table and makes the index again.
        for (Step step : steps) {
            if (step instanceof Step.Rename rename) {
                rename.existing().indexes().forEach(index -> restore(rename.applyTo(index, dialect())));
            }
        }
        return rows;
    }

    @Override
    protected long replace(Step.Replace step) {
        List<Catalog.View> views =
                step.existing().map(ExistingRelation::keptViews).orElse(List.of());
        String all = "select * from " + dialect().name(step.target());
        List<Column> before = views.isEmpty() || bindFailure(all).isPresent() ? List.of() : describe(all);
        long rows = put(step);
        if (step.kind() == RelationKind.TABLE) {
            step.existing()
                    .ifPresent(existing -> existing.indexes().stream()
                            .filter(index -> !droppedIndexes.contains(index.name()))
                            .forEach(this::restore));
        }
        if (!views.isEmpty() && !before.equals(describe(all))) {
            for (Catalog.View view : views) {
                bindFailure("select * from " + dialect().name(view.name())).ifPresent(failure -> {
                    throw Catalog.viewNoLongerFits(view.name(), step.target(), failure.getMessage());
                });
            }
        }
        return rows;
    }

    /** An index blocks a rename, so {@link #publish} makes them again afterwards. */
    @Override
    protected void rename(Step.Rename step) {
        ExistingRelation existing = step.existing();
        existing.indexes().forEach(index -> super.dropIndex(existing.relation().sibling(index.name())));
        step.outline(dialect()).forEach(this::execute);
        for (Catalog.View view : existing.keptViews()) {
            bindFailure("select * from " + dialect().name(view.name())).ifPresent(failure -> {
                throw Catalog.viewNoLongerFits(view.name(), step.to(), failure.getMessage());
            });
        }
    }

    private long put(Step.Replace step) {
        String name = dialect().name(step.target());
        step.existing()
                .filter(existing ->
                        existing.kind() != step.kind() || step.staged().isPresent())
                .ifPresent(existing -> execute("drop " + existing.kind() + " " + name));
        if (step.staged().isPresent()) {
            execute("alter table " + dialect().name(step.staged().get()) + " rename to "
                    + dialect().quote(step.target().name()));
            return -1;
        }
        String create = "create or replace " + step.kind() + " " + name + " as\n" + step.query() + "\n";
        return step.kind() == RelationKind.TABLE ? fill(step.target(), create) : execute(create);
    }

    private void restore(Catalog.Index index) {
        try {
            execute(index.definition());
        } catch (DatabaseException failure) {
            throw Catalog.indexNoLongerFits(index.name(), index.table(), failure.getMessage());
        }
    }

    @Override
    public Optional<BulkLoader> bulkLoader() {
        return Optional.of(new DuckDbBulkLoader(this));
    }

    /** The appender takes text fastest, and DuckDB then casts whole columns at once. */
    @Override
    public void load(Relation table, List<Column> columns, RowSource rows) {
        Relation texts = dialect().temporary(table.sibling(table.name() + "_text"));
        List<Column> asText = columns.stream()
                .map(column -> new Column(column.name(), SqlType.TEXT))
                .toList();
        execute(dialect().createTemporary(texts, dialect().noRows(asText)));
        try {
            run("-- append rows to " + texts, statement -> {
                var connection = statement.getConnection().unwrap(DuckDBConnection.class);
                try (DuckDBAppender appender =
                        connection.createAppender(texts.catalog(), texts.schema(), texts.name())) {
                    rows.forEach(row -> append(appender, row));
                    appender.flush();
                }
                return texts;
            });
            execute(dialect().insert(table, columns, dialect().name(texts)));
        } finally {
            discard(texts, RelationKind.TABLE);
        }
    }

    private void append(DuckDBAppender appender, List<@Nullable String> row) {
        failIfCancelled();
        try {
            appender.beginRow();
            for (String cell : row) {
                appender.append(cell);
            }
            appender.endRow();
        } catch (SQLException failure) {
            throw new DatabaseException(diagnose(failure, ""), "");
        }
    }

    @Override
    protected DatabaseException.Diagnosis diagnose(SQLException failure, String statement) {
        String message =
                DRIVER_PREFIX.matcher(String.valueOf(failure.getMessage())).replaceFirst("");
        Matcher line = ERROR_LINE.matcher(message);
        boolean located = line.find();
        DatabaseException.Kind kind = message.startsWith("INTERRUPT")
                ? DatabaseException.Kind.CANCELLED
                : message.startsWith("TransactionContext")
                                && message.toLowerCase(Locale.ROOT).contains("conflict")
                        ? DatabaseException.Kind.CONFLICT
                        : DatabaseException.Kind.REJECTED;
        return new DatabaseException.Diagnosis(
                kind,
                located ? message.substring(0, line.start()) : message,
                located ? Integer.parseInt(line.group(1)) : 0);
    }
}
