package dev.sqlwarehouse.materialize.lake;

import dev.sqlwarehouse.engine.catalog.IcebergLog;
import dev.sqlwarehouse.engine.catalog.IcebergVersion;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.materialize.plan.IcebergCache;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.position.DynamicState;
import dev.sqlwarehouse.state.position.InputPosition;
import java.util.Optional;

/** Finds the version at which a refresh reads each input that is an Iceberg table. */
public record IcebergInputs(IcebergCache.Reader iceberg, Planning planning, DynamicState last) {
    /** Holds an input's version, and its log unless nothing at all has happened to it. */
    public record Seen(IcebergVersion version, Optional<IcebergLog> log) {}

    /** The result is empty for any other relation, and for a table whose columns have changed since its latest snapshot. */
    public Optional<Seen> of(Node input) {
        Relation table = Planning.relationOf(input);
        Optional<IcebergVersion> known = last.input(input.id()).flatMap(InputPosition::version);
        if (input.kind() == NodeKind.VIEW) {
            return Optional.empty();
        }
        if (known.isPresent() && iceberg.commitOf(table).equals(known.map(IcebergVersion::commit))) {
            return known.map(version -> new Seen(version, Optional.empty()));
        }
        // What has none of the history that it had may have become a materialized view, which shows that of its
        // storage.
        return iceberg.logOf(
                        table,
                        known.isPresent()
                                || (input instanceof Buildable && WantedTables.isTable(planning.catalog(), table)))
                .filter(log -> known.isEmpty()
                        || log.since(known.get().snapshot()).isPresent()
                        || input instanceof Buildable
                        || iceberg.isTable(table))
                .filter(log -> iceberg.readsAsItsSnapshot(table, log))
                .map(log -> new Seen(log.version(), Optional.of(log)));
    }
}
