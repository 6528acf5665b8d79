package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.analysis.algebra.Clock;
import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.refresh.RebuildReason.Blocked;
import dev.sqlwarehouse.analysis.refresh.RebuildReason.Plain;
import dev.sqlwarehouse.analysis.refresh.RefreshDecision.Rebuild;
import dev.sqlwarehouse.analysis.refresh.RefreshDecision.Scope;
import dev.sqlwarehouse.diagnostic.Location;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides whether a dynamic table is left alone, refreshed by its deltas, or rebuilt. It reads no database. */
public record RefreshPolicy(RefreshDesign design) {
    public RefreshDecision decide(RefreshFacts facts) {
        if (facts.stale().isPresent()) {
            return new Rebuild(permanentCause(facts.stale().get(), forcedRebuild()), Scope.FROM_NOTHING);
        }
        if (!design.root().hasVolatilePart() && !reads(design.root(), facts.changedInputs()::contains)) {
            return new RefreshDecision.Unchanged();
        }
        if (facts.changedInputs().stream().anyMatch(this::isQuickerRebuilt)) {
            return new Rebuild(new Blocked(OperatorRules.UNTRACKED), Scope.TABLE_ALONE);
        }
        Optional<Rebuild> anew = withoutStoredRows(facts);
        if (anew.isPresent()) {
            return anew.get();
        }
        return facts.recomputed().stream()
                .filter(part -> isCostly(part.operator()))
                .findFirst()
                .<RefreshDecision>map(part -> new Rebuild(reasonFor(part, facts), Scope.COSTLY_PART))
                .orElse(new RefreshDecision.Incremental());
    }

    private boolean isQuickerRebuilt(String input) {
        return !design.auxiliary().isEmpty()
                && reads(design.root(), input::equals)
                && design.rules()
                        .isQuickerRebuilt(
                                input,
                                design.root().bottomUp(),
                                design.auxiliary().stream().anyMatch(Operator.Digest.class::isInstance));
    }

    /** A table that every run rebuilds is better explained by what forces that than by today's trigger. */
    private RebuildReason permanentCause(RebuildReason trigger, Optional<Obstacle> forced) {
        Optional<Obstacle> permanent = design.options().wholeQueryReason();
        if (permanent.isEmpty() && forced.isPresent() && trigger != Plain.REQUESTED) {
            permanent = design.root().bottomUp().stream()
                    .flatMap(operator -> operator.volatility().stream())
                    .findFirst();
        }
        return permanent.<RebuildReason>map(Blocked::new).orElse(trigger);
    }

    private Optional<Rebuild> withoutStoredRows(RefreshFacts facts) {
        Optional<Rebuild> alone = largeUnknownChange(facts).map(reason -> new Rebuild(reason, Scope.TABLE_ALONE));
        Function<RebuildReason, Optional<Rebuild>> anew =
                reason -> alone.or(() -> Optional.of(new Rebuild(reason, Scope.FROM_NOTHING)));
        return switch (facts.auxiliary()) {
            case SMALL -> Optional.empty();
            case LARGE -> alone;
            case MOSTLY_OUTDATED -> Optional.of(new Rebuild(Plain.TOO_MUCH, Scope.TABLE_ALONE));
            case DROPPED -> anew.apply(Plain.AUXILIARY_DROPPED);
            case LOST -> anew.apply(Plain.AUXILIARY_LOST);
            case ALTERED -> anew.apply(Plain.AUXILIARY_ALTERED);
        };
    }

    /** A compared input never brings a delta, so for it that alone is no cause. */
    private Optional<RebuildReason> largeUnknownChange(RefreshFacts facts) {
        InputSizes sizes = design.sizes();
        for (Operator operator : design.options().atAnyCost()
                ? List.<Operator>of()
                : design.root().bottomUp()) {
            if (operator instanceof Operator.Scan scan) {
                RebuildReason reason = facts.withoutDelta().get(scan.inputId());
                if (reason == Plain.TOO_MUCH
                        || (reason != null
                                && !sizes.compared().contains(scan.inputId())
                                && !sizes.isSmall(scan.inputId()))) {
                    return Optional.of(reason);
                }
            }
        }
        return Optional.empty();
    }

    /** An obstacle in the query tells the user more than the way in which it showed. */
    public RebuildReason reasonFor(RefreshFacts.Recomputed part, RefreshFacts facts) {
        return obstacle(part.operator(), facts.changedInputs()::contains)
                .<RebuildReason>map(Blocked::new)
                .orElse(part.cause());
    }

    /** Returns the decision that a small change of one input would meet. */
    public RefreshDecision foresee(String input) {
        RefreshFacts facts = RefreshFacts.ofChanged(Set.of(input));
        for (Operator stored : results()) {
            Optional<Obstacle> obstacle = obstacle(stored, input::equals);
            if (obstacle.isPresent() && reads(stored, input::equals)) {
                facts = facts.with(new RefreshFacts.Recomputed(stored, new Blocked(obstacle.get())));
            }
        }
        return decide(facts);
    }

    /** Returns why the table is rebuilt on every run, or whenever its largest input changes. */
    public Optional<Obstacle> forcedRebuild() {
        return results().stream()
                .filter(this::isCostly)
                .flatMap(stored ->
                        obstacle(stored, id -> id.equals(design.sizes().largest()) || Clock.alwaysMoves(id)).stream())
                .findFirst();
    }

    /** Returns the operators whose results are stored: the intermediate ones, and last the root. */
    List<Operator> results() {
        return Stream.concat(design.intermediateResults().stream(), Stream.of(design.root()))
                .toList();
    }

    boolean isRoot(Operator operator) {
        return operator.outputs().equals(design.root().outputs());
    }

    /** Returns whether computing all of an operator's stored rows costs about as much as the whole query. */
    private boolean isCostly(Operator stored) {
        String largest = design.sizes().largest();
        boolean readsLargest = design.readsDirectly(stored).contains(largest);
        return isRoot(stored)
                ? design.intermediateResults().isEmpty()
                        || (readsLargest && !design.sizes().isSmall(largest))
                : readsLargest;
    }

    /** Returns why a change of these inputs makes a refresh compute all of an operator's stored rows. */
    Optional<Obstacle> obstacle(Operator stored, Predicate<String> changed) {
        return downToStoredRows(stored)
                .flatMap(operator -> operator.volatility().stream())
                .findFirst()
                .or(() -> downToStoredRows(stored)
                        .flatMap(operator -> obstacleAt(operator, changed).stream())
                        .findFirst());
    }

    private Stream<Operator> downToStoredRows(Operator operator) {
        return Stream.concat(
                Stream.of(operator),
                operator.children().stream()
                        .filter(child -> !design.hasAuxiliaryTable(child))
                        .flatMap(this::downToStoredRows));
    }

    private Optional<Obstacle> obstacleAt(Operator operator, Predicate<String> changed) {
        if (operator instanceof Operator.Binary binary
                && !binary.isInner()
                && binary.equalities().isEmpty()
                && reads(binary.right(), changed)) {
            return Optional.of(new Obstacle(
                    binary.location(),
                    "it has " + (operator instanceof Operator.Apply ? "a subquery" : "an outer join")
                            + " that no equality ties to its rows",
                    "join on columns of one type, or aggregate before it"));
        }
        if (!followsClock(operator)
                && !(operator instanceof Operator.Opaque)
                && operator.clocks().stream().map(Clock::name).anyMatch(changed)) {
            return Optional.of(new Obstacle(
                    operator instanceof Operator.Binary binary ? binary.location() : Location.NONE,
                    "it reads the clock outside a WHERE or a plain expression",
                    "compare with the clock in a CTE before it"));
        }
        if (operator instanceof Operator.Scan scan
                && changed.test(scan.inputId())
                && design.rules().isNotWorthComparing(scan.inputId())) {
            return Optional.of(OperatorRules.UNTRACKED);
        }
        if (operator instanceof Operator.Opaque opaque && opaque.promise().isPresent()) {
            boolean withoutKey = operator.children().stream()
                    .anyMatch(child -> opaque.promise().get().of(child).isEmpty() && reads(child, changed));
            return withoutKey ? Optional.of(opaque.obstacle()) : Optional.empty();
        }
        return design.sizes().rows().isEmpty() || reads(operator, changed)
                ? design.rules().obstacleOf(operator)
                : Optional.empty();
    }

    /** Returns whether the rows that a moving clock changes can be picked out of the operator's child. */
    public static boolean followsClock(Operator operator) {
        return operator instanceof Operator.Filter || operator instanceof Operator.Project;
    }

    static boolean reads(Operator operator, Predicate<String> inputs) {
        return operator.inputs(child -> false).stream().anyMatch(inputs);
    }
}
