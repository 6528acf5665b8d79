package dev.sqlwarehouse.engine;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a session's present statement under the timeout, and within reach of another thread that cancels or measures it. */
final class RunningStatement {
    private final ConnectionSettings settings;
    private volatile @Nullable Statement statement;
    private volatile boolean cancelled;

    RunningStatement(ConnectionSettings settings) {
        this.settings = settings;
    }

    void start(Statement next) throws SQLException {
        if (!settings.queryTimeout().isZero()) {
            next.setQueryTimeout((int) settings.queryTimeout().plusMillis(999).toSeconds());
        }
        statement = next;
    }

    void end() {
        statement = null;
    }

    Optional<Statement> get() {
        return Optional.ofNullable(statement);
    }

    void cancel() {
        cancelled = true;
        Statement running = statement;
        if (running != null) {
            try {
                running.cancel();
            } catch (SQLException finished) {
                settings.log().debug("Nothing to cancel: " + finished.getMessage());
            }
        }
    }

    void failIfCancelled() {
        if (cancelled) {
            throw new DatabaseException(cancellation(), "");
        }
    }

    /** Replaces the driver's account of a failure where the cause was a cancellation or the timeout. */
    DatabaseException.Diagnosis explain(DatabaseException.Diagnosis fromDriver) {
        boolean stopped = switch (fromDriver.kind()) {
            case CANCELLED -> cancelled || !settings.queryTimeout().isZero();
            // A driver that is cancelled in the middle of a result may report a closed or broken connection.
            case CONNECTION_LOST -> cancelled;
            default -> false;
        };
        return stopped ? cancellation() : fromDriver;
    }

    private DatabaseException.Diagnosis cancellation() {
        String why = cancelled
                ? ""
                : " at warehouse.queryTimeout (" + settings.queryTimeout().toSeconds() + "s)";
        return new DatabaseException.Diagnosis(DatabaseException.Kind.CANCELLED, "cancelled" + why, 0);
    }
}
