package dev.sqlwarehouse.engine.postgres;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.SessionSettings;
import dev.sqlwarehouse.engine.TableWriter;
import dev.sqlwarehouse.engine.catalog.CatalogReader;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.lock.LockWait;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.SqlText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

final class PostgresSession extends Session {

    private final ConnectionSettings settings;

    private final TableWriter writer;

    PostgresSession(Connection connection, Dialect dialect, ConnectionSettings settings) {
        super(connection, dialect, new PostgresResults(dialect), settings);
        this.writer = new PostgresWriter(this, settings);
        this.settings = settings;
    }

    @Override
    public CatalogReader catalog() {
        return new PostgresCatalog(this);
    }

    @Override
    public TableWriter writer() {
        return writer;
    }

    LockWait waitFor(String what) {
        return new LockWait(settings, what);
    }

    Session configured() {
        return configured(this::applySettings);
    }

    private void applySettings() {
        execute("set time zone " + SqlText.literal(settings.zone().getId())
                + "; set standard_conforming_strings = on; set default_transaction_isolation = 'read committed'"
                + (settings.readOnly() ? "; set default_transaction_read_only = on" : ""));
        // Ends the statements of a client that was killed. A server on Windows cannot do that, and refuses the setting.
        execute(
                "do $$ begin set client_connection_check_interval = '1s'; exception when invalid_parameter_value then null; end $$");
    }

    @Override
    public String version() {
        return query("show server_version").get(0).text(0);
    }

    /** A TRUNCATE that commits after the snapshot is taken would leave it seeing no rows, so the locks come first. */
    @Override
    public <T> T atOneInstant(List<Relation> inputs, Supplier<T> work) {
        if (isInTransaction()) {
            return work.get();
        }
        String lockable = lookUp("""
                select name from unnest(string_to_array(?, chr(31))) as name join pg_class c on c.oid = to_regclass(name)
                where c.relkind in ('r', 'p', 'v') and has_table_privilege(c.oid, 'select')""", inputs.stream().map(dialect()::name).collect(joining("\u001f"))).stream()
                .map(row -> row.text(0))
                .collect(joining(", "));
        return atomically(() -> {
            execute("set transaction isolation level repeatable read"
                    + (lockable.isEmpty() ? "" : "; lock table " + lockable + " in access share mode"));
            return work.get();
        });
    }

    @Override
    protected void refusingWrites(Runnable work) {
        atomically(() -> {
            execute("savepoint reading; set local transaction_read_only = on");
            try {
                work.run();
            } finally {
                if (!isLost()) {
                    execute("rollback to savepoint reading; release savepoint reading");
                }
            }
            return work;
        });
    }

    /** At the default price of a random read, a spinning disk's, a few thousand keys seem worth a scan, and compiling. */
    @Override
    public <T> T preferringIndexes(Supplier<T> work) {
        execute("set local random_page_cost = 1.1; set local jit = off");
        T result = work.get();
        execute("set local random_page_cost to default; set local jit to default");
        return result;
    }

    @Override
    public <T> T hashingJoins(Supplier<T> work) {
        // A join that cannot be hashed is then priced so high that it would also be compiled.
        execute("set enable_nestloop = off; set jit = off");
        String reset = "reset enable_nestloop; reset jit";
        try {
            T result = work.get();
            execute(reset);
            return result;
        } catch (RuntimeException failure) {
            // A rollback undoes the settings, and a session that was cancelled or lost is not used again.
            if (!isInTransaction() && !isLost()) {
                execute(reset);
            }
            throw failure;
        }
    }

    @Override
    protected DatabaseException.Diagnosis diagnose(SQLException failure, String statement) {
        String state = requireNonNullElse(failure.getSQLState(), "");
        DatabaseException.Kind kind = switch (state) {
            case "40001", "40P01", "55P03" -> DatabaseException.Kind.CONFLICT;
            case "57014" -> DatabaseException.Kind.CANCELLED;
            default ->
                state.startsWith("08") || state.startsWith("57P")
                        ? DatabaseException.Kind.CONNECTION_LOST
                        : DatabaseException.Kind.REJECTED;
        };
        ServerErrorMessage server = failure instanceof PSQLException refusal ? refusal.getServerErrorMessage() : null;
        String lost = kind == DatabaseException.Kind.CONNECTION_LOST ? "the connection was lost: " : "";
        if (server == null) {
            return new DatabaseException.Diagnosis(kind, lost + failure.getMessage(), 0);
        }
        String message = Stream.of(server.getMessage(), server.getDetail(), server.getHint())
                .filter(Objects::nonNull)
                .collect(joining("\n"));
        DatabaseException.Cause cause = switch (state) {
            case "42P01", "3F000" -> DatabaseException.Cause.MISSING_OBJECT;
            case "25006" -> DatabaseException.Cause.READ_ONLY;
            default -> DatabaseException.Cause.OTHER;
        };
        return new DatabaseException.Diagnosis(
                kind,
                cause,
                lost
                        + message
                        + (state.equals("42501")
                                ? missingPrivilege(statement.replaceFirst("^/\\*.*?\\*/ ", ""), message)
                                : ""),
                server.getPosition() > 0 ? SqlScanner.lineAt(statement, server.getPosition() - 1) : 0);
    }

    private static String missingPrivilege(String statement, String message) {
        if (statement.startsWith("create schema")) {
            return "\nThe user may not create the schema " + statement.replaceFirst("^create schema if not exists ", "")
                    + ": grant it CREATE on the database, or create that schema for it";
        }
        if (statement.startsWith("create temporary") && message.contains("temporary")) {
            return "\nGrant the user TEMPORARY on the database";
        }
        return statement.startsWith("create ") && message.contains("for schema")
                ? "\nThe user needs USAGE and CREATE on a schema that it builds in, and USAGE on one that it reads"
                : "";
    }

    @Override
    protected SessionSettings sessionSettings() {
        return new SessionSettings() {
            @Override
            public String query() {
                return """
                select name, format('select set_config(%L, %L, false)', name, current_setting(name)) from pg_settings
                where context in ('user', 'superuser') and name not like 'transaction\\_%'""";
            }

            /** A hook may have set a role or a variable that no view lists, so the pool has to make a new connection then. */
            @Override
            public boolean undoTheRest() {
                return !isAltered() && tryToCleanUp("select pg_advisory_unlock_all()");
            }
        };
    }
}
