package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.DbtFlags;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.util.Optional;

/** Provides what templates read as {@code flags}. {@code which} is dbt's word for the goal. */
public record Flags(String which, boolean fullRefresh, DbtFlags given) {
    /** Fingerprints are taken with these, so that they are the same for every goal. */
    static final Flags PLAIN = new Flags("build", false, DbtFlags.NONE);

    Py toPy() {
        return PyObject.of("flags", name -> switch (name) {
            case "WHICH" -> Py.of(which);
            case "FULL_REFRESH" -> Py.of(fullRefresh);
            case "STORE_FAILURES", "WARN_ERROR", "FAIL_FAST" -> Py.of(given.isOn(DbtFlags.Flag.valueOf(name)));
            case "EMPTY", "DEBUG", "QUIET" -> Py.of(false);
            default -> null;
        });
    }

    /** Returns what templates read as {@code adapter.behavior}. */
    Py behavior() {
        return PyObject.of(
                "behavior",
                name -> DbtFlags.Flag.named(name)
                        .map(flag -> new Behavior(given.isOn(flag)))
                        .orElse(null));
    }

    private record Behavior(boolean on) implements PyObject {
        @Override
        public String type() {
            return "BehaviorFlag";
        }

        @Override
        public boolean isTrue() {
            return on;
        }

        @Override
        public Optional<Py> attribute(String name) {
            return name.equals("no_warn") ? Optional.of(Py.of(on)) : Optional.empty();
        }
    }
}
