package dev.sqlwarehouse.analysis.refresh;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import java.util.List;

/** Tells users beforehand what a change of one input would do, from the first table that it reaches to the last. */
public final class RefreshOutline {
    private RefreshOutline() {}

    public static String of(RefreshDesign design, String input) {
        var policy = new RefreshPolicy(design);
        if (policy.foresee(input) instanceof RefreshDecision.Rebuild rebuild) {
            String advice = rebuild.reason() instanceof RebuildReason.Blocked blocked
                    ? blocked.obstacle().advice()
                    : "";
            return "rebuilds the table, since " + rebuild.reason().describe()
                    + (advice.isEmpty() ? "" : "; to avoid that, " + advice);
        }
        return policy.results().stream()
                .filter(stored -> RefreshPolicy.reads(stored, input::equals))
                .map(stored -> update(policy, stored, input))
                .collect(joining(", then "));
    }

    private static String update(RefreshPolicy policy, Operator stored, String input) {
        String table = policy.isRoot(stored) ? "the table" : "an auxiliary table";
        if (policy.obstacle(stored, input::equals).isPresent()) {
            return "computes " + table + " again from few rows";
        }
        if (policy.design().rules().addsUp(stored)) {
            return "adds to the partial aggregates" + by(((Operator.Aggregate) stored).keys());
        }
        return policy.design()
                .keyOf(stored)
                .map(key -> "recomputes the changed keys of " + table + by(List.of(key)))
                .orElse("adds and removes the changed rows of " + table);
    }

    /** Returns words such as " by day, channel", or nothing where no key has a name. */
    public static String by(List<Slot> keys) {
        String names =
                keys.stream().map(Slot::label).filter(label -> !label.isEmpty()).collect(joining(", "));
        return names.isEmpty() ? "" : " by " + names;
    }
}
