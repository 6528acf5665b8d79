package dev.sqlwarehouse.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.load.StagingLocation;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;

/**
 * Says how to reach a database. User and password are empty where none is given, and a zero query timeout means none. The log
 * receives every statement at debug level, just before it runs. Where there is a {@code pool}, it gives the connections, and the URL only says what they reach. An embedded engine's relative paths start at {@code baseDirectory}.
 */
public record ConnectionSettings(
        String url,
        String user,
        String password,
        Optional<DataSource> pool,
        Optional<StagingLocation> staging,
        Path baseDirectory,
        Duration lockTimeout,
        Duration queryTimeout,
        ZoneId zone,
        boolean readOnly,
        Cancellation cancellation,
        Log log) {

    public ConnectionSettings forReading() {
        return new ConnectionSettings(
                url,
                user,
                password,
                pool,
                staging,
                baseDirectory,
                lockTimeout,
                queryTimeout,
                zone,
                true,
                cancellation,
                log);
    }

    public ConnectionSettings in(ZoneId other) {
        return new ConnectionSettings(
                url,
                user,
                password,
                pool,
                staging,
                baseDirectory,
                lockTimeout,
                queryTimeout,
                other,
                readOnly,
                cancellation,
                log);
    }

    public Properties credentials() {
        var properties = new Properties();
        if (!user.isEmpty()) {
            properties.setProperty("user", user);
        }
        if (!password.isEmpty()) {
            properties.setProperty("password", password);
        }
        return properties;
    }

    public boolean hasCredentialsBeforeHost() {
        return url.matches("[^?]*//[^?]*@.*");
    }

    /** Returns one line on why the server cannot be reached, or did not accept the login. */
    public WarehouseException cannotConnect(SQLException failure, boolean loginRefused) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String reason = (root == failure ? "" : root.getClass().getSimpleName() + " ")
                + requireNonNullElse(root.getMessage(), "");
        return new WarehouseException(
                "cannot connect to " + this + ": " + reason.lines().findFirst().orElse("") + " (check "
                        + (pool.isPresent()
                                ? "the DataSource, which must lend one connection more than warehouse.threads"
                                : loginRefused
                                        ? "warehouse.user, warehouse.password and the user's rights"
                                        : "warehouse.url, and that the server runs")
                        + ")",
                "");
    }

    /** Returns the URL without credentials or options. */
    @Override
    public String toString() {
        return url.replaceFirst("//[^?]*@", "//").replaceFirst("[?;].*", "");
    }

    /** Returns the URL that a pool's connections were opened with. */
    public static String urlOf(DataSource pool) {
        try (Connection connection = pool.getConnection()) {
            return connection.getMetaData().getURL();
        } catch (SQLException failure) {
            throw new WarehouseException("the DataSource gives no connection: " + failure.getMessage(), "");
        }
    }
}
