package dev.sqlwarehouse.engine.trino;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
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
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class TrinoSession extends Session {

    private static final Pattern ERROR = Pattern.compile("(?s)Query failed \\(#[^)]*\\): (?:line (\\d+):\\d+: )?(.*)");
    private static final int USER_CANCELED = 3;
    private static final int EXCEEDED_TIME_LIMIT = 131_075;
    private static final int ICEBERG_COMMIT_ERROR = 84_148_236;

    private final TrinoConnection connection;
    private final ConnectionSettings settings;
    private final TableWriter writer;
    private final String zoneAsFound;
    private final @Nullable String catalogAsFound;
    private final @Nullable String schemaAsFound;
    private Optional<String> restoringZone = Optional.empty();
    private volatile String fence = Lease.FENCE;
    private final Properties clientAsFound;
    private volatile OptionalDouble percentDone = OptionalDouble.empty();

    TrinoSession(Connection connection, TrinoDialect dialect, ConnectionSettings settings) throws SQLException {
        super(connection, dialect, new TrinoResults(dialect), settings);
        this.writer = new TrinoWriter(this, settings);
        this.connection = connection.unwrap(TrinoConnection.class);
        this.settings = settings;
        this.zoneAsFound = this.connection.getTimeZoneId();
        this.clientAsFound = this.connection.getClientInfo();
        this.catalogAsFound = this.connection.getCatalog();
        this.schemaAsFound = this.connection.getSchema();
    }

    Session configured() {
        return configured(() -> {
            if (settings.pool().isPresent()) {
                setAsideTheApplicationsChoices();
            }
            connection.setTimeZoneId(settings.zone().getId());
        });
    }

    /** A zone from {@code set time zone} overrides the driver's, and {@code show session} does not list it. */
    private void setAsideTheApplicationsChoices() {
        String zone = query("select current_timezone()").get(0).text(0);
        restoringZone = Optional.of("set time zone " + (zone.equals(zoneAsFound) ? "local" : literal(zone)));
        execute("set time zone local");
        run("-- use the URL's catalog", statement -> {
            connection.setCatalog(dialect().database());
            return dialect().database();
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
        return new SessionSettings() {
            @Override
            public String query() {
                return "show session";
            }

            @Override
            public String restoring(Row setting) {
                return setting.text(1).equals(setting.text(2))
                        ? "reset session " + setting.text(0)
                        : "set session " + setting.text(0) + " = "
                                + (setting.text(3).equals("varchar") ? literal(setting.text(1)) : setting.text(1));
            }

            @Override
            public boolean undoTheRest() throws SQLException {
                connection.setTimeZoneId(zoneAsFound);
                connection.setClientInfo("ApplicationName", clientAsFound.getProperty("ApplicationName"));
                connection.setCatalog(catalogAsFound);
                connection.setSchema(schemaAsFound);
                return restoringZone.map(TrinoSession.this::tryToCleanUp).orElse(true);
            }
        };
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
