package dev.sqlwarehouse.engine.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DriverLogs;
import dev.sqlwarehouse.engine.Engine;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.lock.RunLock;
import dev.sqlwarehouse.libraries.Library;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/** Connects to PostgreSQL, through its own driver. */
public final class PostgresEngine implements Engine {
    private static final Pattern DATABASE = Pattern.compile("jdbc:postgresql:(?://[^/?]*/)?([^/?]+)(?:\\?.*)?");
    private static final int OLDEST_VERSION = 15;

    /** This class lets the driver connect through a Unix socket. */
    public static final String SOCKET_FACTORY = "org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg";

    @Override
    public Optional<Library> driverToFetch(ConnectionSettings settings) {
        return settings.url().contains("socketFactory=org.newsclub.")
                ? Optional.of(Library.UNIX_SOCKETS)
                : Optional.empty();
    }

    @Override
    public String urlPrefix() {
        return "jdbc:postgresql:";
    }

    @Override
    public Dialect dialect(ConnectionSettings settings) {
        // Read without the driver, which compiling does not load.
        Matcher database = DATABASE.matcher(settings.url());
        return new PostgresDialect(
                database.matches()
                        ? URLDecoder.decode(
                                database.group(1).replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8)
                        : settings.user());
    }

    @Override
    public Session connect(ConnectionSettings settings) {
        DriverLogs.silence();
        Properties properties = settings.credentials();
        properties.setProperty("ApplicationName", "warehouse-maven-plugin");
        properties.setProperty("tcpKeepAlive", "true");
        if (settings.hasCredentialsBeforeHost() || Driver.parseURL(settings.url(), properties) == null) {
            throw new WarehouseException(
                    "warehouse.url is not a PostgreSQL JDBC URL",
                    "write jdbc:postgresql://HOST:5432/DATABASE, and set warehouse.user and warehouse.password");
        }
        try {
            Connection connection = settings.pool().isPresent()
                    ? settings.pool().get().getConnection()
                    : new Driver().connect(settings.url(), properties);
            int version = connection.getMetaData().getDatabaseMajorVersion();
            if (version < OLDEST_VERSION) {
                connection.close();
                throw new WarehouseException(
                        settings + " is PostgreSQL " + version, "use version " + OLDEST_VERSION + " or later");
            }
            return new PostgresSession(connection, dialect(settings), settings).configured();
        } catch (SQLException failure) {
            String state = requireNonNullElse(failure.getSQLState(), "");
            boolean login = state.startsWith("28") || state.equals("08004") || state.equals("42501");
            throw settings.cannotConnect(failure, login);
        }
    }

    @Override
    public RunLock lock(ConnectionSettings settings, RunLock.Claim claim) {
        var lock = new AdvisoryLock(connect(settings), claim);
        try {
            return lock.acquire(settings);
        } catch (RuntimeException failure) {
            lock.close();
            throw failure;
        }
    }

    @Override
    public void warmUp() {
        Driver.isRegistered();
        Session.warmUp();
    }
}
