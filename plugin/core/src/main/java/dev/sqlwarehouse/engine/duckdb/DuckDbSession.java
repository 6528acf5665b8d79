package dev.sqlwarehouse.engine.duckdb;

import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Results;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.SessionSettings;
import dev.sqlwarehouse.engine.TableWriter;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.CatalogReader;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBPreparedStatement;

final class DuckDbSession extends Session {
    private static final Pattern ERROR_LINE = Pattern.compile("(?s)\\s*\\nLINE (\\d+):.*");
    private static final Pattern DRIVER_PREFIX = Pattern.compile(
            "^(java\\.sql\\.SQLException: )?(Invalid Input Error: Attempting to execute an unsuccessful[^\\n]*\\nError: )?");
    private final TableWriter writer;
    private final RelativePaths paths;

    DuckDbSession(Connection connection, Dialect dialect, ConnectionSettings settings) {
        super(connection, dialect, new Results(dialect), settings);
        this.writer = new DuckDbWriter(this);
        this.paths = new RelativePaths(settings.baseDirectory().toAbsolutePath().normalize());
    }

    @Override
    public String labelled(String sql) {
        return super.labelled(paths.resolvedIn(sql));
    }

    @Override
    public CatalogReader catalog() {
        return new DuckDbCatalog(this);
    }

    @Override
    public TableWriter writer() {
        return writer;
    }

    /** A streamed result can report a late error as its end, so the rows are all computed first. */
    @Override
    public void read(String query, long most, Function<List<Column>, Consumer<Row>> reader) {
        // Such as EXPLAIN, whose result is whole before it is read.
        if (bindFailure(query).isPresent()) {
            refusingWrites(() -> super.read(query, most, reader));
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
            writer.discard(result, RelationKind.TABLE);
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
        // The driver gives no codes.
        DatabaseException.Cause cause = message.contains("does not exist")
                ? DatabaseException.Cause.MISSING_OBJECT
                : message.contains("read-only") ? DatabaseException.Cause.READ_ONLY : DatabaseException.Cause.OTHER;
        return new DatabaseException.Diagnosis(
                kind,
                cause,
                located ? message.substring(0, line.start()) : message,
                located ? Integer.parseInt(line.group(1)) : 0);
    }

    @Override
    protected SessionSettings sessionSettings() {
        return () -> """
        select name, case when value is null then 'reset ' || name else format('set {} = ''{}''', name, replace(value, '''', '''''')) end
        from duckdb_settings() where scope = 'LOCAL' or name = 'TimeZone'""";
    }

    /** A transaction sees the database as of its first look at it. */
    @Override
    public <T> T atOneInstant(List<Relation> inputs, Supplier<T> work) {
        return atomically(() -> {
            query("select txid_current()");
            return work.get();
        });
    }

    @Override
    protected OptionalDouble shareDone(Statement running) {
        try {
            return Optional.ofNullable(
                            running.unwrap(DuckDBPreparedStatement.class).getQueryProgress())
                    .stream()
                    .mapToDouble(progress -> progress.getPercentage() / 100)
                    .filter(share -> share >= 0)
                    .findFirst();
        } catch (SQLException finished) {
            return OptionalDouble.empty();
        }
    }
}
