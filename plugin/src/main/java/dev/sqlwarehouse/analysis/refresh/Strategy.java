package dev.sqlwarehouse.analysis.refresh;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.diagnostic.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells users how a design takes the changes of each input, and what forces a rebuild. */
public record Strategy(RefreshDesign design, InputSizes sizes) {
    /** The root and the stages, without the copies and digests of inputs. */
    private List<Operator> kept() {
        return Stream.concat(design.stages().stream().filter(Strategy::isComputed), Stream.of(design.root()))
                .toList();
    }

    public static boolean isComputed(Operator stage) {
        return !(stage instanceof Operator.Scan || stage instanceof Operator.Digest);
    }

    /** Whether computing all of the root or of a stage costs about as much as the whole query. */
    public boolean isRebuild(Operator kept) {
        boolean readsLargest = design.readsDirectly(kept).contains(sizes.largest());
        return kept.outputs().equals(design.root().outputs())
                ? kept().size() == 1 || (readsLargest && !sizes.isModest(sizes.largest()))
                : readsLargest && isComputed(kept);
    }

    /** Why the table is rebuilt on every run, or whenever its largest input changes. */
    public Optional<Obstacle> forcedRebuild() {
        return kept().stream()
                .filter(this::isRebuild)
                .flatMap(step -> obstacle(step, sizes.largest()::equals).stream())
                .findFirst();
    }

    /** Why a change of these inputs makes it compute all of the root or of a stage. */
    public Optional<Obstacle> obstacle(Operator kept, Predicate<String> changed) {
        return beneath(kept)
                .flatMap(step -> step.changing().stream())
                .findFirst()
                .or(() -> beneath(kept)
                        .flatMap(step -> obstacleAt(step, changed).stream())
                        .findFirst());
    }

    private Stream<Operator> beneath(Operator step) {
        return Stream.concat(
                Stream.of(step),
                step.children().stream()
                        .filter(child -> !design.isStaged(child))
                        .flatMap(this::beneath));
    }

    private Optional<Obstacle> obstacleAt(Operator step, Predicate<String> changed) {
        if (step instanceof Operator.Pairing pairing
                && !pairing.isInner()
                && pairing.equalities().isEmpty()
                && reads(pairing.right(), changed)) {
            return Optional.of(new Obstacle(
                    pairing.location(),
                    "it has " + (step instanceof Operator.Probe ? "a subquery" : "an outer join")
                            + " that no equality ties to its rows",
                    "join on a column, or aggregate before it"));
        }
        if (step instanceof Operator.Scan scan
                && changed.test(scan.inputId())
                && design.isNotWorthComparing(scan.inputId())) {
            return Optional.of(new Obstacle(
                    Location.NONE,
                    "finding the changed rows of a large input would cost more than the query",
                    RefreshDesign.TRACK_IT));
        }
        if (step instanceof Operator.Opaque opaque && opaque.promise().isPresent()) {
            return Optional.of(opaque.obstacle())
                    .filter(unused -> step.children().stream()
                            .anyMatch(child -> opaque.promise().get().of(child).isEmpty() && reads(child, changed)));
        }
        return design.obstacleOf(step).filter(unused -> sizes.rows().isEmpty() || reads(step, changed));
    }

    private static boolean reads(Operator step, Predicate<String> inputs) {
        return step.bottomUp().stream()
                .anyMatch(each -> each instanceof Operator.Scan scan
                        ? inputs.test(scan.inputId())
                        : each instanceof Operator.Opaque opaque
                                && opaque.reads().stream().anyMatch(inputs));
    }

    /** What follows a change of one input, from the first stage that it reaches to the table. */
    public String of(String input) {
        List<String> steps = new ArrayList<>();
        for (Operator step : kept()) {
            if (!reads(step, input::equals)) {
                continue;
            }
            String what = step.outputs().equals(design.root().outputs()) ? "the table" : "a stage";
            Optional<Obstacle> obstacle = obstacle(step, input::equals);
            if (obstacle.isPresent() && isRebuild(step)) {
                return "rebuilds the table, since " + obstacle.get()
                        + (obstacle.get().advice().isEmpty()
                                ? ""
                                : "; to avoid that, " + obstacle.get().advice());
            }
            if (obstacle.isPresent()) {
                steps.add("computes " + what + " again from few rows");
            } else if (design.addsUp(step)) {
                steps.add("adds to the partial aggregates" + by(((Operator.Aggregate) step).keys()));
            } else {
                steps.add(design.keyOf(step)
                        .map(key -> "recomputes the changed keys of " + what + by(List.of(key)))
                        .orElse("adds and removes the changed rows of " + what));
            }
        }
        return String.join(", then ", steps);
    }

    /** As in " by day, channel"; empty where no key has a name. */
    public static String by(List<Slot> keys) {
        String names =
                keys.stream().map(Slot::label).filter(label -> !label.isEmpty()).collect(joining(", "));
        return names.isEmpty() ? "" : " by " + names;
    }
}
