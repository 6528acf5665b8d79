package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.stored.Fields;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Holds all that an incremental model remembers between runs. Its {@code streams} are by name. */
public record IncrementalState(Logic logic, Map<String, StreamPosition> streams, Periods periods) {
    public static final Codec<IncrementalState> CODEC = new Codec<>(IncrementalState::decode, IncrementalState::encode);
    public static final IncrementalState NONE = CODEC.decode("");
    private static final String STREAM = "stream ";

    /**
     * Says which logic the table's rows follow.
     *
     * @param builtFrom the fingerprint of the SQL of its oldest rows; absent where another tool built it
     * @param lastSeen the fingerprint of the SQL of its last run
     * @param outdatedBy the upstream change that its rows have missed, in words for a message
     * @param holdsOldRows whether it has rows of logic that is no longer the project's
     */
    public record Logic(
            Optional<String> builtFrom,
            Optional<String> lastSeen,
            Optional<SeenLogic> seen,
            Optional<String> outdatedBy,
            boolean holdsOldRows) {}

    /** Says up to when a microbatch model is complete, by the wall clock of {@code zone}. */
    public record Periods(Optional<Instant> finishedUntil, ZoneId zone) {}

    public IncrementalState with(Logic other) {
        return new IncrementalState(other, streams, periods);
    }

    public IncrementalState with(Periods other) {
        return new IncrementalState(logic, streams, other);
    }

    public IncrementalState withStreams(Map<String, StreamPosition> others) {
        return new IncrementalState(logic, others, periods);
    }

    private static IncrementalState decode(Fields fields) {
        Map<String, StreamPosition> streams = new TreeMap<>();
        fields.under(STREAM).forEach((name, stream) -> streams.put(name, StreamPosition.decode(Fields.parse(stream))));
        return new IncrementalState(
                new Logic(
                        fields.optional("built from"),
                        fields.optional("last seen"),
                        SeenLogic.decode(fields.nested("versions")),
                        fields.optional("outdated by"),
                        fields.flag("holds old rows")),
                streams,
                new Periods(
                        fields.optional("finished until").map(Instant::parse),
                        fields.optional("zone").map(ZoneId::of).orElse(TimeZones.UTC)));
    }

    private Fields encode() {
        Fields fields = new Fields()
                .putIfPresent("built from", logic.builtFrom)
                .putIfPresent("last seen", logic.lastSeen)
                .putIfPresent("versions", logic.seen.map(seen -> seen.encode().stored()))
                .putIfPresent("outdated by", logic.outdatedBy)
                .putIfTrue("holds old rows", logic.holdsOldRows)
                .putIfPresent("finished until", periods.finishedUntil.map(DateTimeFormatter.ISO_INSTANT::format))
                .putIfPresent(
                        "zone",
                        Optional.of(periods.zone)
                                .filter(zone -> !zone.equals(TimeZones.UTC))
                                .map(ZoneId::getId));
        streams.forEach((name, stream) -> fields.put(STREAM + name, stream.encode()));
        return fields;
    }
}
