package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.stored.Fields;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.Set;

/**
 * Holds what a snapshot remembers beside its table. The first two releases stored none of it.
 *
 * @param clock the zone in which its versions are dated
 * @param started the instant of the run that made its table, whose versions have no entries in the journal
 * @param recorded the instant of the last run that changed its versions, unless that was given by the user
 * @param columns those of its query in the last run, in lower case
 */
public record SnapshotState(
        Optional<ZoneId> clock, Optional<Instant> started, Optional<Instant> recorded, Set<String> columns) {
    public static final Codec<SnapshotState> CODEC = new Codec<>(
            fields -> new SnapshotState(
                    fields.optional("clock").map(ZoneId::of),
                    fields.optional("started").map(Instant::parse),
                    fields.optional("recorded").map(Instant::parse),
                    fields.nested("columns").all().keySet()),
            state -> new Fields()
                    .putIfPresent("clock", state.clock.map(ZoneId::getId))
                    .putIfPresent("started", state.started.map(DateTimeFormatter.ISO_INSTANT::format))
                    .putIfPresent("recorded", state.recorded.map(DateTimeFormatter.ISO_INSTANT::format))
                    .put("columns", Fields.ofNames(state.columns, "")));
    public static final SnapshotState NONE = CODEC.decode("");
}
