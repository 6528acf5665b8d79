package dev.sqlwarehouse.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Properties;

/**
 * Says how to reach a database. User and password are empty where none is given, and a zero query timeout means none. The log
 * receives every statement at debug level, just before it runs.
 */
public record ConnectionSettings(
        String url,
        String user,
        String password,
        Duration lockTimeout,
        Duration queryTimeout,
        ZoneId zone,
        boolean readOnly,
        Log log) {

    public ConnectionSettings forReading() {
        return new ConnectionSettings(url, user, password, lockTimeout, queryTimeout, zone, true, log);
    }

    public ConnectionSettings in(ZoneId other) {
        return new ConnectionSettings(url, user, password, lockTimeout, queryTimeout, other, readOnly, log);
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
                        + (loginRefused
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
}
