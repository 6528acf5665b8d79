package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.analysis.algebra.Operator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Holds what a run has found out so far about one dynamic table. The costly facts are gathered only while they can still
 * change the decision, and until then they have the value that allows an incremental refresh.
 *
 * @param stale why its stored rows are no starting point, whatever its inputs did
 * @param withoutDelta of the {@code changedInputs} whose delta is not known, why not
 * @param recomputed the operators whose stored rows had to be computed whole, in order
 */
public record RefreshFacts(
        Optional<RebuildReason> stale,
        Set<String> changedInputs,
        Map<String, RebuildReason> withoutDelta,
        Auxiliary auxiliary,
        List<Recomputed> recomputed) {
    /** Says how the auxiliary tables were found. */
    public enum Auxiliary {
        SMALL,
        /** An intermediate result has as many rows as a large input. */
        LARGE,
        /** A sample shows that most keys of a digest have changed. */
        MOSTLY_OUTDATED,
        /** The last rebuild left them out. */
        DROPPED,
        LOST,
        ALTERED
    }

    public record Recomputed(Operator operator, RebuildReason cause) {}

    public static RefreshFacts ofChanged(Set<String> inputs) {
        return new RefreshFacts(Optional.empty(), inputs, Map.of(), Auxiliary.SMALL, List.of());
    }

    public RefreshFacts staleFor(Optional<RebuildReason> reason) {
        return new RefreshFacts(reason, changedInputs, withoutDelta, auxiliary, recomputed);
    }

    public RefreshFacts lackingDelta(String input, RebuildReason reason) {
        Map<String, RebuildReason> all = new HashMap<>(withoutDelta);
        all.put(input, reason);
        return new RefreshFacts(stale, changedInputs, all, auxiliary, recomputed);
    }

    public RefreshFacts with(Auxiliary found) {
        return new RefreshFacts(stale, changedInputs, withoutDelta, found, recomputed);
    }

    public RefreshFacts with(Recomputed more) {
        return new RefreshFacts(
                stale,
                changedInputs,
                withoutDelta,
                auxiliary,
                Stream.concat(recomputed.stream(), Stream.of(more)).toList());
    }
}
