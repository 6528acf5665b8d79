package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the filters that keep only the first few rows of each partition of a window, such as each user's latest event. With those
 * rows stored, sort keys and all, new rows need only be held against them, and the input is not read again.
 */
final class FirstRows {
    private static final Pattern BOUND = Pattern.compile("c\\d+ (=|<|< =) (\\d{1,2})");
    private static final Pattern RANKING = Pattern.compile("(row_number|rank) \\( \\) over .*");

    private final Predicate<Operator.Window> worthIt;
    private final IdentityHashMap<Operator, Operator> rewritten = new IdentityHashMap<>();

    FirstRows(Predicate<Operator.Window> worthIt) {
        this.worthIt = worthIt;
    }

    /** Returns whether it keeps the first rows of the window that is its child. */
    static boolean keepsThem(Operator operator) {
        return operator instanceof Operator.Filter filter
                && filter.child() instanceof Operator.Window window
                && filter.condition().normal().matches("c\\d+ < = \\d+")
                && ranksBy(window, filter.condition().slots().get(0));
    }

    private static boolean ranksBy(Operator.Window window, Slot slot) {
        return window.calls().size() == 1
                && window.calls().get(0).slot().equals(slot)
                && RANKING.matcher(window.calls().get(0).term().normal()).matches()
                && !window.partition().isEmpty()
                && window.volatility().isEmpty()
                && window.clocks().isEmpty();
    }

    /** Returns the query with a copy of each such filter right above its window, where no projection has dropped the sort keys yet. */
    Operator rewrite(Operator operator) {
        Operator known = rewritten.get(operator);
        if (known == null) {
            known = operator.withChildren(
                    operator.children().stream().map(this::rewrite).toList());
            if (known instanceof Operator.Filter filter
                    && filter.condition().slots().size() == 1) {
                Matcher bound = BOUND.matcher(filter.condition().normal());
                if (bound.matches()) {
                    known = bounded(filter.child(), filter.condition().slots().get(0), bound.group(2))
                            .map(child -> filter.withChildren(List.of(child)))
                            .orElse(filter);
                }
            }
            rewritten.put(operator, known);
        }
        return known;
    }

    private Optional<Operator> bounded(Operator operator, Slot rank, String most) {
        if (operator instanceof Operator.Window window) {
            return ranksBy(window, rank) && worthIt.test(window)
                    ? Optional.of(new Operator.Filter(window, Term.format("%s <= " + most, Term.of(rank))))
                    : Optional.empty();
        }
        Optional<Slot> beneath = operator instanceof Operator.Project project
                ? project.sourceOf(rank)
                : operator instanceof Operator.Filter && !keepsThem(operator) ? Optional.of(rank) : Optional.empty();
        return beneath.flatMap(slot -> bounded(operator.children().get(0), slot, most))
                .map(child -> operator.withChildren(List.of(child)));
    }
}
