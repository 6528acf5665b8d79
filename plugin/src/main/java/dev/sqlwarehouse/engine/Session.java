package dev.sqlwarehouse.engine;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.TableVersion;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.RowSource;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementCustomizer;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jspecify.annotations.Nullable;

/** One connection, in the run's time zone, used by one thread at a time. Only {@link #cancel} may come from another. */
public abstract class Session implements AutoCloseable {
    /** Logged after each transaction that ended well. */
    public static final String COMMITTED = "-- committed";

    private static final int FETCH_SIZE = 5000;

    private final Handle handle;
    private final Dialect dialect;
    private final ConnectionSettings settings;
    private volatile @Nullable Statement running;
    private volatile boolean cancelled;
    private boolean everRejected;
    private volatile boolean lost;
    private volatile boolean leftScratch;
    private volatile boolean retired;

    /** Work on the driver's own objects. */
    protected interface JdbcWork<T> {
        T apply(Statement statement) throws SQLException;
    }

    protected Session(Connection connection, Dialect dialect, ConnectionSettings settings) {
        Jdbi jdbi = Jdbi.create(() -> connection);
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
        this.handle = jdbi.open();
        this.dialect = dialect;
        this.settings = settings;
    }

    /** Loads Jdbi, which the first session would otherwise wait for. */
    public static void warmUp() {
        Jdbi.create(() -> {
            throw new SQLException("never opened");
        });
    }

    /** Lists at least the given schemas, under {@link Dialect#identity} names. */
    public abstract Catalog.Listing list(Set<String> schemas);

    /** Every view in the database, on an engine that would let a table be dropped from under one. */
    public List<Catalog.View> views() {
        return List.of();
    }

    /** What hangs on a relation, each as its kind and name, such as "index by_day". */
    public Set<String> attachments(Relation relation) {
        return Set.of();
    }

    /** Brings the planner's statistics up to date if many rows have changed, on an engine that would not do so in time. */
    public void refreshStatistics(Relation table) {}

    /** Merges the small files of a table that grows by many small writes, on an engine that leaves them. */
    public void compact(Relation table) {}

    /** Runs statements whose joins must take linear time, whatever the statistics say. */
    public <T> T hashingJoins(Supplier<T> work) {
        return work.get();
    }

    /** Streams rows into a table that has exactly these columns. */
    public abstract void load(Relation table, List<Column> columns, RowSource rows);

    /** Empty where rows reach the engine only within statements. */
    public Optional<BulkLoader> bulkLoader() {
        return Optional.empty();
    }

    /** Returns the rows that it wrote, or -1 where it moved a staged table or made a view. */
    protected abstract long replace(Step.Replace step);

    protected abstract DatabaseException.Diagnosis diagnose(SQLException failure, String statement);

    public final Dialect dialect() {
        return dialect;
    }

    public String version() {
        return query("select version()").get(0).text(0);
    }

    /** Applies the steps, all or none. Returns the rows that a replacement wrote, or -1 if that is unknown. */
    public long publish(List<Step> steps) {
        return atomically(() -> applyAll(steps));
    }

    protected final long applyAll(List<Step> steps) {
        long rows = -1;
        for (Step step : steps) {
            if (step instanceof Step.Append append) {
                load(append.table(), append.columns(), append.rows()::forEach);
            } else if (step instanceof Step.DropIndex drop) {
                dropIndex(drop.table().sibling(drop.name()));
            } else if (step instanceof Step.Write write && write.joins() == Step.Joins.HASHED) {
                hashingJoins(() -> execute(write.sql()));
            } else if (step instanceof Step.Write write && write.joins() == Step.Joins.BY_INDEX) {
                preferringIndexes(() -> execute(write.sql()));
            } else if (step instanceof Step.Replace replace) {
                rows = replace(replace);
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
            } else {
                step.outline(dialect).forEach(this::execute);
            }
        }
        return rows;
    }

    /** For an engine whose dialect {@link Dialect#addsConstraints adds constraints}. */
    protected void constrain(Step.Constrain step) {
        throw new UnsupportedOperationException();
    }

    protected void dropAttachments(Step.DropAttachments step) {
        throw new UnsupportedOperationException();
    }

    protected void dropIndex(Relation index) {
        execute("drop index " + dialect.name(index));
    }

    /** Runs work that reads these relations, and any others, as they all were at one instant, where the engine can. */
    public <T> T atOneInstant(List<Relation> inputs, Supplier<T> work) {
        return work.get();
    }

    public TableVersion versionOf(Relation table) {
        return TableVersion.UNKNOWN;
    }

    /** Whether a table's metadata shows that rows were only added between two of its {@link TableVersion#snapshot snapshots}. */
    public boolean onlyGrew(Relation table, String from, String to) {
        return false;
    }

    /** A table's rows as its metadata counts them, on an engine where that spares a scan. It may be wrong. */
    public OptionalLong recordedRows(Relation table) {
        return OptionalLong.empty();
    }

    /** Within a transaction, runs work that wants the rows of a few keys from large tables. */
    public <T> T preferringIndexes(Supplier<T> work) {
        return work.get();
    }

    /** Refuses where a view that the run does not replace would stop working. */
    protected abstract void rename(Step.Rename step);

    protected void addColumns(Step.AddColumns step) {
        step.columns().forEach(column -> execute(dialect.addColumn(step.table(), column)));
    }

    /** Comments on the relation, under the empty name, and on those of the named columns that it has. */
    public final void comment(Relation relation, RelationKind kind, Map<String, String> comments) {
        String name = dialect.name(relation);
        List<Column> columns = comments.isEmpty() ? List.of() : describe("select * from " + name);
        comments.forEach((subject, text) -> (subject.isEmpty()
                        ? Optional.of(kind + " " + name)
                        : Column.find(columns, subject).map(column -> "column " + name + "." + dialect.name(column)))
                .ifPresent(what -> execute("comment on " + what + " is " + (text.isBlank() ? "null" : literal(text)))));
    }

    /** Gives each named privilege to exactly these roles. Nothing happens on an engine without users. */
    protected void grant(Relation relation, Map<String, List<String>> rolesByPrivilege) {}

    /** Lets those of these roles that exist look into a schema. Returns the ones that still cannot. */
    public List<String> grantUsage(String schema, Set<String> roles) {
        return List.of();
    }

    public final boolean isInTransaction() {
        return handle.isInTransaction();
    }

    /** Runs the work in a transaction, or in the one that is open. */
    public <T> T atomically(Supplier<T> work) {
        boolean outermost = !isInTransaction();
        T committed = withHandle(open -> open.inTransaction(unused -> {
            T result = work.get();
            if (everRejected) {
                // If the failure ended the transaction, COMMIT would discard the work and report success.
                query("select 1");
            }
            return result;
        }));
        if (outermost) {
            settings.log().debug(COMMITTED);
        }
        return committed;
    }

    /** Runs a statement that creates and fills {@code table}, and returns its rows. */
    public long fill(Relation table, String statement) {
        return execute(statement);
    }

    public void createSchema(String schema) {
        execute("create schema if not exists " + dialect.quote(schema));
    }

    /** Drops a scratch relation, even after {@link #cancel}. */
    public void discard(Relation scratch, RelationKind kind) {
        String drop = "drop " + kind + " if exists " + dialect.name(scratch);
        attempt(drop, statement -> statement.execute(drop));
    }

    /** Runs SQL untouched, bypassing Jdbi, whose parser would read parameters into it. Returns the rows written. */
    public final long execute(String sql) {
        return run(sql, statement -> {
            statement.execute(sql);
            return statement.getLargeUpdateCount();
        });
    }

    /** For results that are known to be small. */
    public final List<Row> query(String sql) {
        List<Row> rows = new ArrayList<>();
        stream(sql, columns -> rows::add);
        return rows;
    }

    /** Hands the result's columns to {@code reader}, and each row to the consumer that it returns. */
    public final void stream(String sql, Function<List<Column>, Consumer<Row>> reader) {
        stream(sql, Long.MAX_VALUE, reader);
    }

    /** Streams at most {@code most} rows of a user's query, which is not wrapped, so that its order holds. */
    public void read(String query, long most, Function<List<Column>, Consumer<Row>> reader) {
        // Outside a transaction, a driver may fetch the whole result at once.
        atomically(() -> stream(query, most, reader));
    }

    /** As {@link #read}, for SQL that must change nothing. Only a query can be nested in another, so it is bound as such first. */
    public final void readWithoutWriting(String query, long most, Function<List<Column>, Consumer<Row>> reader) {
        refusingWrites(() -> {
            describe(query);
            read(query, most, reader);
        });
    }

    /** Runs work so that not even a function that it calls can write, where the engine has such functions. */
    protected void refusingWrites(Runnable work) {
        work.run();
    }

    private List<Column> stream(String sql, long most, Function<List<Column>, Consumer<Row>> reader) {
        return run(sql, statement -> {
            statement.setFetchSize(FETCH_SIZE);
            return consume(statement.executeQuery(sql), most, reader);
        });
    }

    /** Runs statements of any kind, and hands {@code reader} the rows of each that has some. */
    public final void executeAndRead(String sql, long most, Function<List<Column>, Consumer<Row>> reader) {
        run(sql, statement -> {
            for (boolean hasRows = statement.execute(sql);
                    hasRows || statement.getUpdateCount() >= 0;
                    hasRows = statement.getMoreResults()) {
                if (hasRows) {
                    consume(statement.getResultSet(), most, reader);
                }
            }
            return sql;
        });
    }

    private List<Column> consume(ResultSet opened, long most, Function<List<Column>, Consumer<Row>> reader)
            throws SQLException {
        try (ResultSet results = opened) {
            List<Column> columns = Results.columns(results, this);
            Consumer<Row> consumer = reader.apply(columns);
            for (long count = 0; count < most && results.next(); count++) {
                consumer.accept(Results.row(results, columns, this));
            }
            return columns;
        }
    }

    /** The columns of a query, which reads no rows to tell them. */
    public List<Column> describe(String query) {
        return stream("select * from " + SqlText.nested(query) + " as q where false limit 0", 0, columns -> row -> {});
    }

    /** Why the engine rejects the query, if it does. */
    public final Optional<DatabaseException> bindFailure(String query) {
        try {
            describe(query);
            return Optional.empty();
        } catch (DatabaseException failure) {
            if (failure.kind() != DatabaseException.Kind.REJECTED) {
                throw failure;
            }
            return Optional.of(failure);
        }
    }

    /** Lends Jdbi's handle, for the plugin's own statements with bound values. */
    public final <T> T withHandle(Function<Handle, T> work) {
        try {
            return work.apply(handle);
        } catch (JdbiException failure) {
            if (failure.getCause() instanceof SQLException cause) {
                throw translate(cause, "");
            }
            throw failure;
        }
    }

    /** Runs one of the plugin's own queries; {@code values} fill its question marks. */
    public final List<Row> lookUp(String sql, Object... values) {
        return lookUp((results, context) -> Results.row(results, Results.columns(results, this), this), sql, values);
    }

    public final <T> List<T> lookUp(RowMapper<T> mapper, String sql, Object... values) {
        failIfCancelled();
        settings.log().debug(sql);
        try {
            return withHandle(open -> open.select(sql, values)
                    .addCustomizer(new StatementCustomizer() {
                        @Override
                        public void beforeExecution(PreparedStatement statement, StatementContext context)
                                throws SQLException {
                            watch(statement);
                        }
                    })
                    .map(mapper)
                    .list());
        } finally {
            running = null;
        }
    }

    protected SqlType typeOf(ResultSet results, int index) throws SQLException {
        return dialect.parseType(results.getMetaData().getColumnTypeName(index));
    }

    /** A timestamp in UTC. */
    protected LocalDateTime timestampAt(ResultSet results, int index, boolean zoned) throws SQLException {
        return zoned
                ? LocalDateTime.ofInstant(
                        results.getObject(index, OffsetDateTime.class).toInstant(), ZoneOffset.UTC)
                : results.getObject(index, LocalDateTime.class);
    }

    protected String textAt(ResultSet results, int index) throws SQLException {
        return results.getString(index);
    }

    protected final <T> T run(String sql, JdbcWork<T> work) {
        failIfCancelled();
        return attempt(sql, work);
    }

    public final void failIfCancelled() {
        if (cancelled) {
            throw new DatabaseException(
                    new DatabaseException.Diagnosis(DatabaseException.Kind.CANCELLED, "cancelled", 0), "");
        }
    }

    private <T> T attempt(String sql, JdbcWork<T> work) {
        settings.log().debug(sql);
        try (Statement statement = handle.getConnection().createStatement()) {
            statement.setEscapeProcessing(false);
            watch(statement);
            return work.apply(statement);
        } catch (SQLException failure) {
            throw translate(failure, sql);
        } finally {
            running = null;
        }
    }

    /** Puts a statement under the timeout, and within reach of {@link #cancel}. */
    private void watch(Statement statement) throws SQLException {
        if (!settings.queryTimeout().isZero()) {
            statement.setQueryTimeout(
                    (int) settings.queryTimeout().plusMillis(999).toSeconds());
        }
        running = statement;
    }

    protected final DatabaseException translate(SQLException failure, String sql) {
        everRejected = true;
        DatabaseException.Diagnosis diagnosis = diagnose(failure, sql);
        if (diagnosis.kind() == DatabaseException.Kind.CONNECTION_LOST) {
            lost = true;
        }
        // A driver that is cancelled in the middle of a result may report a closed or broken connection.
        if ((cancelled && lost)
                || (diagnosis.kind() == DatabaseException.Kind.CANCELLED
                        && (cancelled || !settings.queryTimeout().isZero()))) {
            String why = cancelled
                    ? ""
                    : " at warehouse.queryTimeout (" + settings.queryTimeout().toSeconds() + "s)";
            diagnosis = new DatabaseException.Diagnosis(DatabaseException.Kind.CANCELLED, "cancelled" + why, 0);
        }
        return new DatabaseException(diagnosis, sql);
    }

    /** Stops the running statement, and refuses further work. */
    public final void cancel() {
        cancelled = true;
        Statement statement = running;
        if (statement != null) {
            try {
                statement.cancel();
            } catch (SQLException finished) {
                settings.log().debug("Nothing to cancel: " + finished.getMessage());
            }
        }
    }

    /** Says that a scratch relation could not be dropped yet, so that the end of the run tries again. */
    protected final void noteLeftover() {
        leftScratch = true;
    }

    final boolean hasLeftovers() {
        return leftScratch;
    }

    /** Says that its settings are about to be changed, so that no other work gets it. */
    public final void retire() {
        retired = true;
    }

    final boolean isRetired() {
        return retired;
    }

    public final boolean isLost() {
        return lost;
    }

    @Override
    public void close() {
        try {
            handle.close();
        } catch (JdbiException gone) {
            settings.log().debug("The connection was already closed: " + gone.getMessage());
        }
    }
}
