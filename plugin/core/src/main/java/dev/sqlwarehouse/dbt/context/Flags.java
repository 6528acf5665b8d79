package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.DbtFlags;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.util.Locale;
import java.util.Optional;

/** Provides what templates read as {@code flags}. {@code which} is dbt's word for the goal, and {@code arguments} has dbt's names for the rest of the command. */
public record Flags(String which, boolean fullRefresh, DbtFlags given, Mapping arguments) {
    /** Fingerprints are taken with these, so that they are the same for every goal. */
    static final Flags PLAIN = new Flags("build", false, DbtFlags.NONE, Mapping.empty(Location.NONE));

    Py toPy() {
        return PyObject.of("flags", name -> switch (name) {
            case "WHICH" -> Py.of(which);
            case "FULL_REFRESH" -> Py.of(fullRefresh);
            case "STORE_FAILURES", "WARN_ERROR", "FAIL_FAST" -> Py.of(given.isOn(DbtFlags.Flag.valueOf(name)));
            case "EMPTY",
                    "DEBUG",
                    "QUIET",
                    "NO_PRINT",
                    "USE_COLORS",
                    "PARTIAL_PARSE",
                    "STATIC_PARSER",
                    "USE_EXPERIMENTAL_PARSER",
                    "CACHE_SELECTED_ONLY",
                    "LOG_CACHE_EVENTS",
                    "SEND_ANONYMOUS_USAGE_STATS" -> Py.of(false);
            case "INTROSPECT", "WRITE_JSON", "VERSION_CHECK" -> Py.of(true);
            case "INDIRECT_SELECTION" ->
                Py.of(given.indirectSelection().toString().toLowerCase(Locale.ROOT));
            case "INVOCATION_COMMAND" -> Py.of("dbt " + which);
            default ->
                DbtFlags.Flag.named(name.toLowerCase(Locale.ROOT))
                        .filter(flag -> name.startsWith("REQUIRE_"))
                        .map(flag -> Py.of(given.isOn(flag)))
                        .orElse(null);
        });
    }

    /** Returns what templates read as {@code invocation_args_dict}. */
    Mapping described() {
        return new Entry(arguments)
                .put("which", which)
                .put("invocation_command", "dbt " + which)
                .put("full_refresh", fullRefresh)
                .put("indirect_selection", given.indirectSelection().toString().toLowerCase(Locale.ROOT))
                .done();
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
