package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyObject;

/** What templates read as {@code flags}. {@code which} is dbt's word for the goal. */
public record Flags(String which, boolean fullRefresh) {
    /** Those that a fingerprint is taken with, so that it is the same for every goal. */
    static final Flags PLAIN = new Flags("build", false);

    Py toPy() {
        return PyObject.of("flags", name -> switch (name) {
            case "WHICH" -> Py.of(which);
            case "FULL_REFRESH" -> Py.of(fullRefresh);
            case "EMPTY", "STORE_FAILURES", "WARN_ERROR", "FAIL_FAST", "DEBUG", "QUIET" -> Py.of(false);
            default -> null;
        });
    }
}
