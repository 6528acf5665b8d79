package dev.sqlwarehouse.engine.duckdb;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.TableWriter;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.ExistingRelation;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.load.BulkLoader;
import dev.sqlwarehouse.project.Utf8Paths;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Applies steps on DuckDB, where indexes do not follow a table that is replaced or renamed. */
final class DuckDbWriter extends TableWriter {

    private static final Pattern LOSSY_IN_PARQUET =
            Pattern.compile("'[^']*'|\"[^\"]*\"|\\b(?:(?i:(u?hugeint))|(INTERVAL|TIME WITH TIME ZONE))\\b");

    private final Set<String> droppedIndexes = new HashSet<>();

    DuckDbWriter(Session session) {
        super(session);
    }

    @Override
    public long fill(Relation table, String statement) {
        session.execute(statement);
        return session.query("select count(*) from " + dialect.name(table))
                .get(0)
                .count(0);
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
                rename.existing().indexes().forEach(index -> restore(rename.applyTo(index, dialect)));
            }
        }
        return rows;
    }

    @Override
    protected long replace(Step.Replace step) {
        List<Catalog.View> views =
                step.existing().map(ExistingRelation::keptViews).orElse(List.of());
        String all = "select * from " + dialect.name(step.target());
        List<Column> before =
                views.isEmpty() || session.bindFailure(all).isPresent() ? List.of() : session.describe(all);
        long rows = put(step);
        if (step.kind() == RelationKind.TABLE) {
            step.existing()
                    .ifPresent(existing -> existing.indexes().stream()
                            .filter(index -> !droppedIndexes.contains(index.name()))
                            .forEach(this::restore));
        }
        if (!views.isEmpty() && !before.equals(session.describe(all))) {
            for (Catalog.View view : views) {
                session.bindFailure("select * from " + dialect.name(view.name()))
                        .ifPresent(failure -> {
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
        step.outline(dialect).forEach(session::execute);
        for (Catalog.View view : existing.keptViews()) {
            session.bindFailure("select * from " + dialect.name(view.name())).ifPresent(failure -> {
                throw Catalog.viewNoLongerFits(view.name(), step.to(), failure.getMessage());
            });
        }
    }

    private long put(Step.Replace step) {
        String name = dialect.name(step.target());
        step.existing()
                .filter(existing ->
                        existing.kind() != step.kind() || step.staged().isPresent())
                .ifPresent(existing -> session.execute("drop " + existing.kind() + " " + name));
        if (step.staged().isPresent()) {
            session.execute("alter table " + dialect.name(step.staged().get()) + " rename to "
                    + dialect.quote(step.target().name()));
            return -1;
        }
        String create = "create or replace " + step.kind() + " " + name + " as\n" + step.query() + "\n";
        return step.kind() == RelationKind.TABLE ? fill(step.target(), create) : session.execute(create);
    }

    private void restore(Catalog.Index index) {
        try {
            session.execute(index.definition());
        } catch (DatabaseException failure) {
            throw Catalog.indexNoLongerFits(index.name(), index.table(), failure.getMessage());
        }
    }

    @Override
    public Optional<BulkLoader> bulkLoader() {
        return Optional.of(new DuckDbBulkLoader(session));
    }

    /** The appender takes text fastest, and DuckDB then casts whole columns at once. */
    @Override
    public void load(Relation table, List<Column> columns, RowSource rows) {
        Relation texts = dialect.temporary(table.sibling(table.name() + "_text"));
        List<Column> asText = columns.stream()
                .map(column -> new Column(column.name(), SqlType.TEXT))
                .toList();
        session.execute(dialect.createTemporary(texts, dialect.noRows(asText)));
        try {
            session.run("-- append rows to " + texts, statement -> {
                var connection = statement.getConnection().unwrap(DuckDBConnection.class);
                try (DuckDBAppender appender =
                        connection.createAppender(texts.catalog(), texts.schema(), texts.name())) {
                    rows.forEach(row -> append(appender, row));
                    appender.flush();
                }
                return texts;
            });
            session.execute(dialect.insert(table, columns, dialect.name(texts)));
        } finally {
            discard(texts, RelationKind.TABLE);
        }
    }

    private void append(DuckDBAppender appender, List<@Nullable String> row) {
        session.failIfCancelled();
        try {
            appender.beginRow();
            for (String cell : row) {
                appender.append(cell);
            }
            appender.endRow();
        } catch (SQLException failure) {
            throw session.translate(failure, "");
        }
    }

    /** DuckDB would write a 128-bit number as a double, cut an interval to milliseconds, and drop a time's offset. */
    @Override
    public long writeParquet(String query, Path file) {
        String values = session.describe(query).stream()
                .map(column -> {
                    String type = column.type().standardName();
                    String kept = LOSSY_IN_PARQUET
                            .matcher(type)
                            .replaceAll(found -> found.group(1) != null
                                    ? "DECIMAL(38,0)"
                                    : found.group(2) != null ? "VARCHAR" : Matcher.quoteReplacement(found.group()));
                    return (kept.equals(type)
                                    ? dialect.name(column)
                                    : dialect.cast(dialect.name(column), new SqlType.Other(kept)))
                            + " as " + dialect.name(column);
                })
                .collect(joining(", "));
        return session.execute("copy (select %s from %s as q) to %s (format parquet, use_tmp_file false)"
                .formatted(values, SqlText.nested(query), literal(Utf8Paths.text(file.toAbsolutePath()))));
    }
}
