package dev.sqlwarehouse.ingest.records;

/** Says that a file has something to report, or to be read with care, and so cannot be loaded directly. */
public final class NotClean extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public NotClean(String why) {
        super(why, null, false, false);
    }
}
