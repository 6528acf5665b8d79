package dev.sqlwarehouse.ingest.database;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Cancellation;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.DriverLogs;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.libraries.Libraries;
import dev.sqlwarehouse.libraries.Library;
import dev.sqlwarehouse.project.pipe.DatabaseLogin;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds a connection to an application's database, and turns its failures into problems of the pipe. */
public final class RemoteConnection implements AutoCloseable {
    static final String LONG_TRANSACTION =
            "a long transaction there is in the way, which pg_stat_activity shows; let it end, or wait longer with -Dwarehouse.lockTimeout=10m";

    private static final Set<Integer> MARIADB_DENIED = Set.of(1044, 1142, 1143);

    /** Holds what a run lends its pipes. {@code logins} gives the user and the password of a server's id. */
    public record Access(
            Function<String, List<String>> logins,
            Secrets secrets,
            Libraries libraries,
            Duration lockTimeout,
            Cancellation cancellation,
            Log log) {}

    /** Says that the database could not be reached at all, or did not accept the login. */
    public static final class Unreachable extends WarehouseException {
        private static final long serialVersionUID = 1L;

        private Unreachable(Location location, String cause, String fix) {
            super(location, cause, fix);
        }
    }

    interface Work<T> {
        T apply(Connection connection) throws SQLException;
    }

    private final DatabaseLogin login;
    private final Access access;
    private final Connection connection;
    private final Cancellation.Registration registration;
    private final String user;

    public RemoteConnection(DatabaseLogin login, Access access) {
        this.login = login;
        this.access = access;
        List<String> stored = login.serverId()
                .filter(id -> login.user().isEmpty() || login.password().isEmpty())
                .map(access.logins())
                .orElse(List.of("", ""));
        this.user = login.user().isEmpty() ? stored.get(0) : login.user();
        String password = login.password().isEmpty() ? stored.get(1) : login.password();
        access.secrets().add(password);
        access.secrets().addCredentialsOf(login.url());
        this.connection = connect(password);
        this.registration = access.cancellation().onCancel(this::abort);
    }

    static boolean isMariaDb(String url) {
        return url.startsWith("jdbc:mariadb:") || url.startsWith("jdbc:mysql:");
    }

    private Connection connect(String password) {
        var properties = new Properties();
        Map.of("user", user, "password", password).forEach((name, value) -> {
            if (!value.isEmpty()) {
                properties.setProperty(name, value);
            }
        });
        String url = login.url().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
        if (isMariaDb(url)) {
            access.libraries().require(Library.MARIADB);
            properties.setProperty("allowLocalInfile", "false");
        } else if (url.startsWith("jdbc:postgresql:")) {
            DriverLogs.silence();
            properties.putAll(Map.of("ApplicationName", "warehouse-maven-plugin", "tcpKeepAlive", "true"));
        }
        try {
            // The DriverManager would not see a driver that joined the class path after its first use.
            for (Driver driver : ServiceLoader.load(Driver.class, RemoteConnection.class.getClassLoader())) {
                if (driver.acceptsURL(url)) {
                    return driver.connect(url, properties);
                }
            }
        } catch (SQLException failure) {
            boolean refused = stateOf(failure).matches("28...|08004|42...");
            throw new Unreachable(
                    login.location(),
                    "cannot connect to " + login + ": " + firstLine(failure),
                    refused
                            ? "check the pipe's user and password or its server_id, and that user's rights"
                            : "check the url, and that the server runs");
        }
        throw new WarehouseException(
                login.location(),
                "no driver takes the url " + login,
                "check its spelling, or add that database's JDBC driver to the plugin's <dependencies>");
    }

    RemoteConnection another() {
        return new RemoteConnection(login, access);
    }

    String user() {
        return user;
    }

    /** To the server, a timeout of zero would mean none. */
    Duration lockTimeout() {
        return Collections.max(List.of(access.lockTimeout(), Duration.ofSeconds(1)));
    }

    void execute(String sql, String ifDenied) {
        run(sql, ifDenied, open -> {
            try (Statement statement = open.createStatement()) {
                statement.setEscapeProcessing(false);
                return statement.execute(sql);
            }
        });
    }

    /** Runs a query whose result is small, with {@code values} for its question marks. */
    List<Row> query(String sql, String ifDenied, String... values) {
        return run(sql, ifDenied, open -> {
            try (PreparedStatement statement = open.prepareStatement(sql)) {
                for (int index = 0; index < values.length; index++) {
                    statement.setString(index + 1, values[index]);
                }
                try (ResultSet results = statement.executeQuery()) {
                    List<Row> rows = new ArrayList<>();
                    while (results.next()) {
                        List<@Nullable String> cells = new ArrayList<>();
                        for (int index = 1; index <= results.getMetaData().getColumnCount(); index++) {
                            cells.add(results.getString(index));
                        }
                        rows.add(new Row(cells));
                    }
                    return rows;
                }
            }
        });
    }

    /** Logs {@code what} it does. {@code ifDenied} is the fix where a privilege is missing. */
    <T> T run(String what, String ifDenied, Work<T> work) {
        access.log().debug("-- on " + login + ": " + what);
        try {
            return work.apply(connection);
        } catch (SQLException failure) {
            throw explain(failure, ifDenied);
        }
    }

    private WarehouseException explain(SQLException failure, String ifDenied) {
        if (access.cancellation().isCancelled()) {
            return new DatabaseException(
                    new DatabaseException.Diagnosis(DatabaseException.Kind.CANCELLED, "cancelled", 0), "");
        }
        String state = stateOf(failure);
        if (state.matches("08...|57P..") || failure instanceof java.sql.SQLNonTransientConnectionException) {
            return new WarehouseException(
                    login.location(),
                    "the connection to " + login + " was lost: " + firstLine(failure) + "; the copy is as it was",
                    "run again");
        }
        boolean denied =
                state.equals("42501") || (isMariaDb(login.url()) && MARIADB_DENIED.contains(failure.getErrorCode()));
        return new WarehouseException(
                login.location(),
                login + " refused: " + firstLine(failure),
                denied
                        ? ifDenied
                        : switch (state) {
                            case "55P03" -> LONG_TRANSACTION;
                            case "57014" -> "raise statement_timeout for the user " + user;
                            case "53400" -> "raise max_replication_slots there, or drop a slot that is no longer used";
                            case "40001" ->
                                "on a standby, turn on hot_standby_feedback or raise max_standby_streaming_delay";
                            case "42S02" -> "check the pipe's table";
                            default -> "";
                        });
    }

    private static String stateOf(SQLException failure) {
        return Objects.toString(failure.getSQLState(), "");
    }

    private static String firstLine(SQLException failure) {
        return String.valueOf(failure.getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("^(ERROR: |FATAL: |\\(conn=\\d+\\) )", "");
    }

    /** Ends the connection at once. A driver's own close may first read all the rows that the server has yet to send. */
    void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException gone) {
            access.log().debug("The connection could not be aborted: " + gone.getMessage());
        }
    }

    @Override
    public void close() {
        registration.close();
        try {
            connection.close();
        } catch (SQLException gone) {
            access.log().debug("The connection was already closed: " + gone.getMessage());
        }
    }
}
