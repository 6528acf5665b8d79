package dev.sqlwarehouse.dbt.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Says each thing once, however many nodes and renderings give cause for it. Several threads may use it at once. */
public final class Notes {
    private final Log log;
    private final WarningRules rules;
    private final Set<String> said = ConcurrentHashMap.newKeySet();

    public Notes(Log log, WarningRules rules) {
        this.log = log;
        this.rules = rules;
    }

    public WarningRules rules() {
        return rules;
    }

    public Log log() {
        return log;
    }

    public void info(String message) {
        if (said.add(message)) {
            log.info(message);
        }
    }

    public void warn(Location location, String cause, String fix) {
        if (said.add(cause)) {
            log.warn(new Problem(location, cause, fix).toString());
        }
    }

    /** Gives one of dbt's own warnings, of which the project may have made an error. */
    public void warn(WarningRules.Warning warning, Location location, String cause, String fix) {
        if (rules.fails(warning)) {
            throw new WarehouseException(location, cause + " (an error under warn_error or warn_error_options)", fix);
        }
        if (!rules.silences(warning)) {
            warn(location, cause, fix);
        }
    }

    /** Returns the {@code used} keys alone. It warns of any other that is not among those which are {@code passedOver} without loss. */
    public Mapping keep(Mapping written, String owner, Collection<String> used, Collection<String> passedOver) {
        for (String key : written.keys()) {
            if (!used.contains(key) && !passedOver.contains(key)) {
                warn(
                        written.locationOf(key),
                        "the key '" + key + "' in " + owner + " has no effect here",
                        Spelling.nearest(key, used)
                                .map(near -> "did you mean '" + near + "'?")
                                .orElse(""));
            }
        }
        return written.filter(used::contains);
    }
}
