package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.diagnostic.WarehouseException;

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
