package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.diagnostic.Log;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Remembers how a connection was when an application's pool lent it, and gives it back just so, or else closes it for good. */
final class Loan {
    /** Puts the settings back, and returns whether that has left the session as it was found. */
    interface Restoration {
        boolean apply(List<Row> settings) throws SQLException;
    }

    private final Connection connection;
    private final boolean autoCommit;

    private final Log log;
    private List<Row> settings = List.of();

    private Loan(Connection connection, Log log) throws SQLException {
        this.connection = connection;
        this.autoCommit = connection.getAutoCommit();

        this.log = log;
    }

    static Loan of(Connection connection, ConnectionSettings settings) {
        try {
            var loan = new Loan(connection, settings.log());
            connection.setAutoCommit(true);
            return loan;
        } catch (SQLException failure) {
            throw settings.cannotConnect(failure, false);
        }
    }

    void remember(List<Row> asFound) {
        settings = asFound;
    }

    void end(Restoration restoration) {
        try {
            if (restoration.apply(settings)) {
                connection.setAutoCommit(autoCommit);
                return;
            }
        } catch (SQLException | DatabaseException failure) {
            log.debug("The connection could not be put back as it was: " + failure.getMessage());
        }
        try {
            connection.abort(Runnable::run);
        } catch (SQLException failure) {
            log.debug("The connection could not be closed: " + failure.getMessage());
        }
    }
}
