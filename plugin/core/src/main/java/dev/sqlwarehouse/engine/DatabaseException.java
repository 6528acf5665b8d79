package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/** The engine refused a statement. */
public final class DatabaseException extends WarehouseException {
    private static final long serialVersionUID = 1L;

    /** Says what can be done about it. */
    public enum Kind {
        /** The statement or its data is wrong. */
        REJECTED,
        /** It clashed with another writer and changed nothing, so it may be tried again. */
        CONFLICT,
        CONNECTION_LOST,
        CANCELLED
    }

    /** Names the rejections that the plugin acts on. */
    public enum Cause {
        MISSING_OBJECT,
        EXISTING_OBJECT,
        READ_ONLY,
        OTHER
    }

    /** Holds an engine's reading of its driver's exception. The {@code line} is within the statement, and 0 if unknown. */
    public record Diagnosis(Kind kind, Cause cause, String message, int line) {
        public Diagnosis(Kind kind, String message, int line) {
            this(kind, Cause.OTHER, message, line);
        }
    }

    private final transient Diagnosis diagnosis;
    private final String statement;

    public DatabaseException(Diagnosis diagnosis, String statement) {
        super(diagnosis.message(), "");
        this.diagnosis = diagnosis;
        this.statement = statement;
    }

    /** Runs work on a query with its holes filled, and reports a failure as one of the query as it was compiled. */
    public static <T> T filling(Sql query, Map<String, String> rowsById, Function<String, T> work) {
        String filled = query.fill(rowsById);
        try {
            return work.apply(filled);
        } catch (DatabaseException failure) {
            int above = failure.linesAbove(filled).orElseThrow(() -> failure);
            int line = failure.line() <= above
                    ? failure.line()
                    : above + query.lineBeforeFilling(failure.line() - above, rowsById);
            throw new DatabaseException(
                    new Diagnosis(failure.kind(), failure.diagnosis.cause(), failure.diagnosis.message(), line),
                    failure.statement.replace(filled, query.text()));
        }
    }

    /** Returns how many lines of the failed statement come before a query that it holds. */
    public OptionalInt linesAbove(String query) {
        int offset = statement.indexOf(query);
        return offset < 0 ? OptionalInt.empty() : OptionalInt.of(SqlScanner.lineAt(statement, offset) - 1);
    }

    /** Returns this failure as one that is not retried, since work that went before it must not be done again. */
    public DatabaseException beyondRetry() {
        return kind() == Kind.CONFLICT
                ? new DatabaseException(new Diagnosis(Kind.REJECTED, diagnosis.message(), line()), statement)
                : this;
    }

    public Kind kind() {
        return diagnosis.kind();
    }

    public boolean is(Cause cause) {
        return diagnosis.cause() == cause;
    }

    /** Throws this failure unless the statement itself was at fault, since only that may be worked around. */
    public void rethrowUnlessRejected() {
        if (kind() != Kind.REJECTED) {
            throw this;
        }
    }

    public int line() {
        return diagnosis.line();
    }
}
