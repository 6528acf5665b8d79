package dev.sqlwarehouse.engine;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.diagnostic.Log;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/** Remembers how a connection was when an application's pool lent it, and gives it back just so, or else closes it for good. */
final class Loan {
    private final DataSource pool;
    private final Connection connection;
    private final boolean autoCommit;

    private final Log log;
    private List<Row> settings = List.of();

    private Loan(DataSource pool, Connection connection, Log log) throws SQLException {
        this.pool = pool;
        this.connection = connection;
        this.autoCommit = connection.getAutoCommit();

        this.log = log;
    }

    static Loan of(DataSource pool, Connection connection, ConnectionSettings settings) {
        try {
            var loan = new Loan(pool, connection, settings.log());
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
        evict();
    }

    /** HikariCP knows a closed connection by its errors' SQLSTATE. Trino's driver gives none, so the pool would lend it again. */
    private void evict() {
        try {
            pool.getClass().getMethod("evictConnection", Connection.class).invoke(pool, connection);
        } catch (ReflectiveOperationException failure) {
            log.debug("The pool was not told to discard the connection: " + failure);
        }
    }

    /** A setting may have gone since, as those of a dropped catalog do, and then needs no restoring. */
    private boolean restore(Session session, SessionSettings ofEngine) {
        Map<String, Row> now = session.queryToCleanUp(ofEngine.query()).stream()
                .collect(toMap(setting -> setting.text(0), setting -> setting, (first, second) -> first));
        return settings.stream()
                .filter(asFound -> !asFound.equals(now.getOrDefault(asFound.text(0), asFound)))
                .map(ofEngine::restoring)
                .allMatch(session::tryToCleanUp);
    }
}
