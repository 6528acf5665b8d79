package dev.sqlwarehouse.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** How to reach a database that runs for the tests. The password is empty where the server takes none. */
public record Server(String url, String user, String password) {
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url, user, password.isEmpty() ? null : password);
    }
}
