package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.diagnostic.Log;
import java.time.Duration;
import java.util.Properties;

/**
 * How to reach a database. User and password are empty where none is given, and a zero query timeout means none. The log
 * receives every statement at debug level, just before it runs.
 */
public record Target(
        String url,
        String user,
        String password,
        Duration lockTimeout,
        Duration queryTimeout,
        boolean readOnly,
        Log log) {

    public Target forReading() {
        return new Target(url, user, password, lockTimeout, queryTimeout, true, log);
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

    /** The URL without credentials or options. */
    @Override
    public String toString() {
        return url.replaceFirst("//[^?]*@", "//").replaceFirst("[?;].*", "");
    }
}
