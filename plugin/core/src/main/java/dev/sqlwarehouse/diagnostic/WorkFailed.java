package dev.sqlwarehouse.diagnostic;

/** A goal began its work and failed, unlike one that could not start. */
public final class WorkFailed extends WarehouseException {
    private static final long serialVersionUID = 1L;

    public WorkFailed(Location location, String cause) {
        super(location, cause, "");
    }

    public WorkFailed(String cause) {
        this(Location.NONE, cause);
    }
}
