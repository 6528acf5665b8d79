package dev.sqlwarehouse.diagnostic;

/** Holds one mistake: where it is, its cause, and what to do about it (empty where the cause says it all). */
public record Problem(Location location, String cause, String fix) {
    @Override
    public String toString() {
        String place = location.path().isEmpty() ? "" : location + ": ";
        return place + cause.replace("\n", "\n  ") + (fix.isEmpty() ? "" : "\n  Fix: " + fix);
    }
}
