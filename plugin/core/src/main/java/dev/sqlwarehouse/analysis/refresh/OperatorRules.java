package dev.sqlwarehouse.analysis.refresh;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.SqlType;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/** Says of each operator of one query how its changes can be followed, wherever the auxiliary tables come to lie. */
public final class OperatorRules {
    static final String TRACK_IT = "have that input's changes tracked";
    static final Obstacle UNTRACKED = new Obstacle(
            Location.NONE, "finding the changed rows of a large input would cost more than the query", TRACK_IT);

    private final InputSizes sizes;
    private final RefreshOptions options;
    private final Dialect dialect;
    private final UsedSlots used;
    private final boolean cheaperThanDigests;
    private final IdentityHashMap<Operator, Boolean> additive = new IdentityHashMap<>();

    OperatorRules(Operator root, UsedSlots used, InputSizes sizes, RefreshOptions options, Dialect dialect) {
        this.sizes = sizes;
        this.options = options;
        this.dialect = dialect;
        this.used = used;
        this.cheaperThanDigests = !options.atAnyCost()
                && !options.feedsReaders()
                && options.refreshKey().isEmpty()
                && root.bottomUp().stream()
                        .allMatch(operator -> operator instanceof Operator.Scan
                                || KeyPaths.isRowWise(operator)
                                || operator.inputs(child -> false).stream().noneMatch(sizes::isLargeAndCompared));
    }

    /** Returns whether its delta is added to stored counts and sums. */
    public boolean addsUp(Operator operator) {
        if (!additive.containsKey(operator)) {
            additive.put(
                    operator,
                    operator instanceof Operator.Aggregate aggregate
                            && aggregate.isAdditive()
                            && operator.volatility().isEmpty()
                            && !isOverComparedRows(aggregate.child())
                            && !isOverFewRows(aggregate.child()));
        }
        return requireNonNull(additive.get(operator));
    }

    /** Returns whether its stored rows are the first of each partition, which new rows need only be held against. */
    public boolean keepsFirstRows(Operator operator) {
        return options.keepsFirstRows()
                && FirstRows.keepsThem(operator)
                && ranksManyRows((Operator.Window) operator.children().get(0));
    }

    boolean ranksManyRows(Operator.Window window) {
        return !isOverComparedRows(window.child())
                && window.inputs(Operator.Aggregate.class::isInstance).stream()
                        .anyMatch(input -> !sizes.isSmall(input));
    }

    /** Returns why any change makes this very operator compute all its rows again. */
    public Optional<Obstacle> obstacleOf(Operator operator) {
        if (operator.volatility().isPresent()) {
            return operator.volatility();
        }
        String aggregateFirst = "aggregate before it, so that it reads few rows";
        if (operator instanceof Operator.Opaque opaque && opaque.promise().isEmpty()) {
            return Optional.of(opaque.obstacle());
        }
        if (operator instanceof Operator.Sort sort) {
            return sort.limit()
                    .map(place -> new Obstacle(
                            place, "it has a limit", "give it an order by and a number, or " + aggregateFirst));
        }
        if (operator instanceof Operator.Join join
                && join.kind() == From.Kind.FULL
                && join.equalities().isEmpty()) {
            return Optional.of(new Obstacle(
                    join.location(), "it has a full join without an equality", "join on columns of one type"));
        }
        if (operator instanceof Operator.Window window && window.partition().isEmpty()) {
            return Optional.of(new Obstacle(
                    window.location(),
                    "it has windows with no column in common in their partition by",
                    aggregateFirst));
        }
        if (!(operator instanceof Operator.Aggregate aggregate) || addsUp(operator)) {
            return Optional.empty();
        }
        if (aggregate.isAdditive() && isOverFewRows(aggregate.child())) {
            return Optional.of(new Obstacle(aggregate.location(), "it aggregates few rows", ""));
        }
        if (aggregate.isAdditive() && (!options.atAnyCost() || aggregate.keys().isEmpty())) {
            return Optional.of(new Obstacle(
                    aggregate.location(),
                    "finding the changed rows of a large input would cost more than its aggregate",
                    TRACK_IT));
        }
        return aggregate.keys().isEmpty()
                ? Optional.of(new Obstacle(
                        aggregate.location(),
                        "it has an aggregate over all rows that does not add up",
                        "use count, sum, avg, min or max, or group by a key"))
                : Optional.empty();
    }

    /** Returns why a table with this operator's rows is computed whole. Filters and projections pass an obstacle on. */
    public Optional<Obstacle> obstacleAtOrUnder(Operator stored) {
        Operator top = stored;
        while (obstacleOf(top).isEmpty() && KeyPaths.isRowWise(top) && top instanceof Operator.Unary unary) {
            top = unary.child();
        }
        return obstacleOf(top);
    }

    /** Returns whether it gives the same rows each time that its children do. */
    boolean isDeterministic(Operator operator) {
        if (operator instanceof Operator.Window window) {
            return window.repeatable()
                    && operator.volatility().isEmpty()
                    && (!window.dependsOnTies()
                            || used.of(window.child()).stream().allMatch(this::isSortable));
        }
        return operator instanceof Operator.Scan
                || (KeyPaths.isRowWise(operator)
                        && (!(operator instanceof Operator.Apply apply) || apply.repeatable()));
    }

    boolean isDeterministicThroughout(Operator operator) {
        return addsUp(operator)
                || (isDeterministic(operator)
                        && operator.children().stream().allMatch(this::isDeterministicThroughout));
    }

    private boolean isSortable(Slot slot) {
        return dialect.comparesExactly(slot.type()) || slot.type() instanceof SqlType.Floating;
    }

    /** Returns whether its changed keys are best found by keeping a digest of each key's rows. */
    boolean takesDigests(Operator operator) {
        return options.keepsDigests()
                && !cheaperThanDigests
                && isOverComparedRows(operator)
                && isDeterministicThroughout(operator);
    }

    /**
     * Returns whether a change of this input is best met by running the query as it is written. Auxiliary tables would all be computed
     * again, or need digests that cost as much as one sort. Only a reader that takes the table's delta makes up for that.
     */
    boolean isQuickerRebuilt(String input, List<Operator> operators, boolean hasDigests) {
        long sorts = operators.stream()
                .filter(operator -> (operator instanceof Operator.Window
                                || (operator instanceof Operator.Aggregate aggregate && !aggregate.isAdditive()))
                        && operator.inputs(Operator.Aggregate.class::isInstance).contains(input))
                .count();
        return !options.atAnyCost()
                && !options.feedsReaders()
                && options.refreshKey().isEmpty()
                && sizes.isLargeAndCompared(input)
                && sizes.rowsOf(input) > InputSizes.FEW_CHANGES
                && (!hasDigests || (!dialect.hashesQuickly() && sorts < 2));
    }

    /** Finding the changes in a large table takes two scans, so a query that needs only one is rebuilt. */
    boolean isNotWorthComparing(String input) {
        return cheaperThanDigests && sizes.isLargeAndCompared(input);
    }

    boolean isOverComparedRows(Operator operator) {
        return operator instanceof Operator.Scan scan
                ? sizes.isLargeAndCompared(scan.inputId())
                : KeyPaths.isRowWise(operator) && operator.children().stream().anyMatch(this::isOverComparedRows);
    }

    /** Returns whether it reads only tiny inputs, and partial aggregates by the columns that join them to those. */
    private boolean isOverFewRows(Operator operator) {
        if (operator instanceof Operator.Scan scan) {
            return sizes.isTiny(scan.inputId());
        }
        List<Operator> others = operator.children().stream()
                .filter(child -> !isOverFewRows(child))
                .toList();
        return KeyPaths.isRowWise(operator)
                && (others.isEmpty()
                        || (others.size() == 1
                                && operator instanceof Operator.Join join
                                && others.get(0) instanceof Operator.Aggregate partial
                                && addsUp(partial)
                                && partial.keys().stream()
                                        .allMatch(key -> join.equalTo(key).isPresent())));
    }
}
