package dev.sqlwarehouse.engine.trino;

import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.SessionSettings;
import dev.sqlwarehouse.engine.TableWriter;
import dev.sqlwarehouse.engine.catalog.CatalogReader;
import dev.sqlwarehouse.sql.SqlScanner;
import io.trino.jdbc.TrinoConnection;
import io.trino.jdbc.TrinoStatement;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class TrinoSession extends Session {

    private static final Pattern ERROR = Pattern.compile("(?s)Query failed \\(#[^)]*\\): (?:line (\\d+):\\d+: )?(.*)");
    private static final int USER_CANCELED = 3;
    private static final int EXCEEDED_TIME_LIMIT = 131_075;
    private static final int ICEBERG_COMMIT_ERROR = 84_148_236;

    private final TrinoConnection connection;
    private final ConnectionSettings settings;
    private final TableWriter writer;
    private final TrinoSessionSettings asFound;
    private volatile String fence = Lease.FENCE;
    private volatile OptionalDouble percentDone = OptionalDouble.empty();

    TrinoSession(Connection connection, TrinoDialect dialect, ConnectionSettings settings) throws SQLException {
        super(connection, dialect, new TrinoResults(dialect), settings);
        this.writer = new TrinoWriter(this, settings);
        this.connection = connection.unwrap(TrinoConnection.class);
        this.settings = settings;
        this.asFound = new TrinoSessionSettings(this, this.connection);
    }

    Session configured() {
        return configured(() -> {
            if (settings.pool().isPresent()) {
                asFound.setAside();
            }
            connection.setTimeZoneId(settings.zone().getId());
        });
    }

    @Override
    public CatalogReader catalog() {
        return new TrinoCatalog(this);
    }

    @Override
    public TableWriter writer() {
        return writer;
    }

    /** Only tokens are looked at, so that no text of a user's can be taken for the fence. */
    @Override
    public String labelled(String sql) {
        var text = new StringBuilder(sql);
        if (sql.contains(Lease.FENCE)) {
            SqlScanner.tokens(sql).stream()
                    .filter(token -> sql.startsWith(Lease.FENCE, token.start()))
                    .reduce((earlier, later) -> later)
                    .ifPresent(token -> text.replace(token.start(), token.start() + Lease.FENCE.length(), fence));
        }
        return super.labelled(text.toString());
    }

    /** Marks this session's queries in {@code system.runtime.queries}, and has its writes check the condition that their lease is {@code held}. */
    void workUnder(String source, String held) {
        fence = held;
        run("-- label queries " + source, statement -> {
            connection.setClientInfo("ApplicationName", source);
            return source;
        });
    }

    @Override
    public <T> T atomically(Supplier<T> work) {
        return work.get();
    }

    @Override
    protected DatabaseException.Diagnosis diagnose(SQLException failure, String statement) {
        String text = String.valueOf(failure.getMessage());
        Matcher error = ERROR.matcher(text);
        if (!error.matches()) {
            return new DatabaseException.Diagnosis(
                    DatabaseException.Kind.CONNECTION_LOST,
                    settings.cannotConnect(failure, text.contains("uthenticat")).getMessage(),
                    0);
        }
        String message = error.group(2);
        DatabaseException.Kind kind = switch (failure.getErrorCode()) {
            case USER_CANCELED, EXCEEDED_TIME_LIMIT -> DatabaseException.Kind.CANCELLED;
            // The code also covers a commit whose outcome is unknown, which must not be repeated.
            case ICEBERG_COMMIT_ERROR ->
                message.contains("conflict") || message.contains("Missing required files")
                        ? DatabaseException.Kind.CONFLICT
                        : DatabaseException.Kind.REJECTED;
            default -> DatabaseException.Kind.REJECTED;
        };
        // Connectors differ in their codes for these.
        DatabaseException.Cause cause = message.contains("does not exist")
                ? DatabaseException.Cause.MISSING_OBJECT
                : message.contains("already exists")
                        ? DatabaseException.Cause.EXISTING_OBJECT
                        : DatabaseException.Cause.OTHER;
        return new DatabaseException.Diagnosis(
                kind, cause, message, error.group(1) == null ? 0 : Integer.parseInt(error.group(1)));
    }

    @Override
    protected SessionSettings sessionSettings() {
        return asFound;
    }

    @Override
    protected void starting(Statement statement) throws SQLException {
        percentDone = OptionalDouble.empty();
        statement.unwrap(TrinoStatement.class).setProgressMonitor(stats -> percentDone = stats.getProgressPercentage());
    }

    @Override
    protected OptionalDouble shareDone(Statement running) {
        return percentDone.stream().map(percent -> percent / 100).findFirst();
    }
}
