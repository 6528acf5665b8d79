package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.engine.catalog.CatalogReader;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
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
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on one connection, in the run's time zone. One thread uses it at a time, and only {@link #cancel} may come
 * from another.
 */
public abstract class Session implements AutoCloseable {
    /** This is logged after each transaction that ended well. */
    public static final String COMMITTED = "-- committed";

    private static final int FETCH_SIZE = 5000;

    private final Handle handle;
    private final Dialect dialect;
    private final ConnectionSettings settings;
    private final Results results;
    private final RunningStatement running;
    private boolean everRejected;
    private volatile boolean lost;
    private volatile boolean retired;
    private volatile boolean altered;
    private @Nullable Stopwatch stopwatch;
    private StatementLabel label = StatementLabel.NONE;
    private Optional<Loan> loan = Optional.empty();

    /** Represents work on the driver's own objects. */
    public interface JdbcWork<T> {
        T apply(Statement statement) throws SQLException;
    }

    protected Session(Connection connection, Dialect dialect, Results results, ConnectionSettings settings) {
        Jdbi jdbi = Jdbi.create(() -> connection);
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
        // Jdbi's own lexers take longer to load than a small run's statements do, and only question marks are needed.
        jdbi.setTemplateEngine(TemplateEngine.NOP).setSqlParser(new PositionalParameters());
        this.loan = settings.pool().map(pool -> Loan.of(pool, connection, settings));
        this.handle = jdbi.open();
        this.dialect = dialect;
        this.settings = settings;
        this.results = results;
        this.running = new RunningStatement(settings);
    }

    /** Loads Jdbi, which the first session would otherwise wait for. */
    public static void warmUp() {
        Jdbi.create(() -> {
            throw new SQLException("never opened");
        });
    }

    /** Runs statements whose joins must take linear time, whatever the statistics say. */
    public <T> T hashingJoins(Supplier<T> work) {
        return work.get();
    }

    public abstract CatalogReader catalog();

    public abstract TableWriter writer();

    protected abstract DatabaseException.Diagnosis diagnose(SQLException failure, String statement);

    protected abstract SessionSettings sessionSettings();

    /** Changes the settings of a new session, in a way that is undone before a pool gets the connection back. A failure closes the session. */
    public final Session configured(Runnable changes) {
        try {
            loan.ifPresent(lent -> lent.remember(query(sessionSettings().query())));
            changes.run();
            return this;
        } catch (RuntimeException failure) {
            close();
            throw failure;
        }
    }

    /** From now on each statement names this node in a comment, and its time counts for it. */
    public final void workFor(@Nullable Stopwatch node) {
        stopwatch = node;
        label = node == null ? StatementLabel.NONE : StatementLabel.of(node.nodeId());
        measureBy(() -> running.get().map(this::shareDone).orElseGet(OptionalDouble::empty));
    }

    public final <T> T during(Phase phase, Supplier<T> work) {
        return stopwatch == null ? work.get() : stopwatch.during(phase, work);
    }

    /** Names what can tell, better than the engine, the share of the node's work that is done. */
    public final void measureBy(Supplier<OptionalDouble> share) {
        if (stopwatch != null) {
            stopwatch.measureBy(share);
        }
    }

    /** Returns how far a statement is, from 0 to 1. It is called from another thread. */
    protected OptionalDouble shareDone(Statement statement) {
        return OptionalDouble.empty();
    }

    protected void starting(Statement statement) throws SQLException {}

    /** Returns the SQL as it is sent. */
    public String labelled(String sql) {
        return label.on(sql);
    }

    public final Dialect dialect() {
        return dialect;
    }

    public String version() {
        return query("select version()").get(0).text(0);
    }

    /** Runs work that reads these relations, and any others, as they all were at one instant, where the engine can. */
    public <T> T atOneInstant(List<Relation> inputs, Supplier<T> work) {
        return work.get();
    }

    /** Runs work, within a transaction, that wants the rows of a few keys from large tables. */
    public <T> T preferringIndexes(Supplier<T> work) {
        return work.get();
    }

    public final boolean isInTransaction() {
        return handle.isInTransaction();
    }

    public final void inTransaction(Runnable work) {
        atomically(() -> {
            work.run();
            return work;
        });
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

    /** Begins a transaction that {@link #end} must follow. It is for users' scripts, which say themselves where one ends. */
    public final void begin() {
        withHandle(Handle::begin);
    }

    public final void end(boolean commits) {
        if (commits && everRejected) {
            query("select 1");
        }
        withHandle(commits ? Handle::commit : Handle::rollback);
    }

    /** Runs SQL untouched, bypassing Jdbi, whose parser would read parameters into it. Returns the rows written. */
    public final long execute(String sql) {
        return run(sql, statement -> {
            if (statement.execute(labelled(sql))) {
                // A query runs only as far as it is read, and Trino counts one that is closed sooner as cancelled.
                try (ResultSet unread = statement.getResultSet()) {
                    while (unread.next()) {}
                }
                return -1L;
            }
            return statement.getLargeUpdateCount();
        });
    }

    /** Runs a statement even after {@link #cancel}, since it only clears up. */
    public final void cleanUp(String sql) {
        attempt(sql, statement -> statement.execute(labelled(sql)));
    }

    final List<Row> queryToCleanUp(String sql) {
        List<Row> rows = new ArrayList<>();
        attempt(sql, statement -> results.consume(statement.executeQuery(sql), Long.MAX_VALUE, columns -> rows::add));
        return rows;
    }

    /** Clears up, unless the connection has gone. Returns whether it did. */
    public final boolean tryToCleanUp(String sql) {
        try {
            cleanUp(sql);
            return true;
        } catch (DatabaseException gone) {
            return false;
        }
    }

    /** Returns all the rows of a result that is known to be small. */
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

    /** Reads as {@link #read} does, for SQL that must change nothing. Only a query can be nested in another, so it is bound as such first. */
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
            return results.consume(statement.executeQuery(labelled(sql)), most, reader);
        });
    }

    /** Runs statements of any kind, and hands {@code reader} the rows of each that has some. Returns the rows that the last one wrote. */
    public final OptionalLong executeAndRead(String sql, long most, Function<List<Column>, Consumer<Row>> reader) {
        return run(sql, statement -> {
            OptionalLong written = OptionalLong.empty();
            for (boolean hasRows = statement.execute(labelled(sql)); ; hasRows = statement.getMoreResults()) {
                long count = hasRows ? -1 : statement.getUpdateCount();
                if (hasRows) {
                    results.consume(statement.getResultSet(), most, reader);
                } else if (count < 0) {
                    return written;
                }
                written = hasRows ? OptionalLong.empty() : OptionalLong.of(count);
            }
        });
    }

    /** Returns the columns of a query without reading its rows. */
    public List<Column> describe(String query) {
        return stream("select * from " + SqlText.nested(query) + " as q where false limit 0", 1, columns -> row -> {});
    }

    /** Returns why the engine rejects the query, if it does. */
    public final Optional<DatabaseException> bindFailure(String query) {
        try {
            describe(query);
            return Optional.empty();
        } catch (DatabaseException failure) {
            failure.rethrowUnlessRejected();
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
        return lookUp((found, context) -> results.row(found, results.columns(found)), sql, values);
    }

    public final <T> List<T> lookUp(RowMapper<T> mapper, String sql, Object... values) {
        failIfCancelled();
        settings.log().debug(sql);
        try {
            return withHandle(open -> open.select(labelled(sql), values)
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
            running.end();
        }
    }

    /** Runs a statement through the driver's own objects, for the classes of an engine. */
    public final <T> T run(String sql, JdbcWork<T> work) {
        failIfCancelled();
        return attempt(sql, work);
    }

    public final void failIfCancelled() {
        running.failIfCancelled();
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
            running.end();
        }
    }

    private void watch(Statement statement) throws SQLException {
        starting(statement);
        running.start(statement);
    }

    public final DatabaseException translate(SQLException failure, String sql) {
        everRejected = true;
        DatabaseException.Diagnosis diagnosis = diagnose(failure, labelled(sql));
        if (diagnosis.kind() == DatabaseException.Kind.CONNECTION_LOST) {
            lost = true;
        }
        return new DatabaseException(running.explain(diagnosis), sql);
    }

    /** Stops the running statement, and refuses further work. */
    public final void cancel() {
        running.cancel();
    }

    /** Says that its settings are about to be changed, so that no other work gets it. */
    public final void retire() {
        retired = true;
    }

    public final boolean isRetired() {
        return retired;
    }

    /** Says that users' statements have changed it, so that no pool can trust it. */
    public final void markAltered() {
        altered = true;
    }

    protected final boolean isAltered() {
        return altered || retired;
    }

    public final boolean isLost() {
        return lost;
    }

    @Override
    public void close() {
        loan.ifPresent(lent -> lent.end(this, sessionSettings()));
        loan = Optional.empty();
        try {
            handle.close();
        } catch (JdbiException gone) {
            settings.log().debug("The connection was already closed: " + gone.getMessage());
        }
    }
}
