package dev.sqlwarehouse.ingest.records;

/** Says why one record cannot be landed. The caller knows where it is. */
public final class BadRecord extends Exception {
    private static final long serialVersionUID = 1L;

    private final String reason;
    private final String fix;

    public BadRecord(String reason, String fix) {
        super(reason, null, false, false);
        this.reason = reason;
        this.fix = fix;
    }

    public String reason() {
        return reason;
    }

    public String fix() {
        return fix;
    }
}
