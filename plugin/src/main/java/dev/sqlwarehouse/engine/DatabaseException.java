package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.sql.Redirect;
import dev.sqlwarehouse.sql.Relation;
import java.util.Map;
import java.util.function.Function;

/** The engine refused a statement. */
public final class DatabaseException extends WarehouseException {
    private static final long serialVersionUID = 1L;

    /** What can be done about it. */
    public enum Kind {
        /** The statement or its data is wrong. */
        REJECTED,
        /** It clashed with another writer and changed nothing, so it may be tried again. */
        CONFLICT,
        CONNECTION_LOST,
        CANCELLED
    }

    /** An engine's reading of its driver's exception. {@code line} is within the statement, 0 if unknown. */
    public record Diagnosis(Kind kind, String message, int line) {}

    private final transient Diagnosis diagnosis;
    private final String statement;

    public DatabaseException(Diagnosis diagnosis, String statement) {
        super(diagnosis.message(), "");
        this.diagnosis = diagnosis;
        this.statement = statement;
    }

    /** Runs work on a query with relations replaced, and reports a failure as one of the query as it was written. */
    public static <T> T redirecting(String query, Map<Relation, String> replacements, Function<String, T> work) {
        String redirected = Redirect.apply(query, replacements);
        try {
            return work.apply(redirected);
        } catch (DatabaseException failure) {
            throw new DatabaseException(failure.diagnosis, failure.statement.replace(redirected, query));
        }
    }

    public Kind kind() {
        return diagnosis.kind();
    }

    public int line() {
        return diagnosis.line();
    }

    public String statement() {
        return statement;
    }
}
