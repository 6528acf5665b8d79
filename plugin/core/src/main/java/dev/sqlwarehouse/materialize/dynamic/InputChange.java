package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.materialize.changes.TableChange;
import dev.sqlwarehouse.state.position.InputPosition;
import java.util.Optional;

/**
 * Says how one input stands against the position that a dynamic table last reached in it.
 *
 * @param table its rows as they were tracked, for a FROM clause
 * @param pinned whether {@code table} stays the same whatever is written meanwhile
 */
record InputChange(Node input, String table, boolean pinned, InputPosition position, TableChange change) {

    long rows() {
        return position.progress().rows();
    }

    boolean changed() {
        return !change.equals(TableChange.NONE);
    }

    boolean isCompared() {
        return position.tracking() == InputPosition.Tracking.COMPARISON;
    }

    String describeTracking() {
        return switch (position.tracking()) {
            case CURSOR -> "its new rows are read by its cursor";
            case CHANGE_FEED -> "its change feed has the rows that it added and removed";
            case WRITE_LOG -> "the run that writes it logs the rows that it adds and removes";
            case TRIGGERS -> "its triggers log the rows that it gains and loses";
            case SNAPSHOTS -> "its snapshots tell which files it has gained and lost";
            case COMPARISON -> "it is compared with what it held before";
        };
    }

    /** Returns the one line that would give its readers deltas, if there is one. */
    Optional<String> wayToDeltas(Dialect dialect) {
        if (input instanceof Source source
                && source.tracking() == Source.Tracking.COMPARE
                && !source.relation().isFiles()) {
            return Optional.of(
                    dialect.triggerLog(source.relation(), source.relation()).isPresent()
                            ? "change_tracking: triggers"
                            : "change_tracking: append_only and a cursor, if it only gains rows,");
        }
        return input.kind() == NodeKind.TABLE ? Optional.of("materialized=\"dynamic\"") : Optional.empty();
    }
}
