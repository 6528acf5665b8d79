package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.diagnostic.Log;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Remembers how a connection was when an application's pool lent it, and gives it back just so, or else closes it for good. */
final class Loan {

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

    void end(Session session, SessionSettings ofEngine) {
        try {
            if (ofEngine.undoTheRest() && restore(session, ofEngine)) {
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

    private boolean restore(Session session, SessionSettings ofEngine) {
        List<Row> changed = new ArrayList<>(settings);
        changed.removeAll(session.queryToCleanUp(ofEngine.query()));
        return changed.stream().map(ofEngine::restoring).allMatch(session::tryToCleanUp);
    }
}
