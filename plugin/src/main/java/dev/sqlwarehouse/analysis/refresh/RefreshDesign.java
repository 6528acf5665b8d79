package dev.sqlwarehouse.analysis.refresh;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Decides which steps of a query are kept as hidden tables, its stages, and by which key each is refreshed. A stage is kept
 * only where the changes of the rows beneath it could not be worked out without it.
 */
public final class RefreshDesign {
    static final String TRACK_IT = "declare the source append_only with a cursor, or set refresh_mode=\"incremental\"";
    private static final Pattern LOOKS_LIKE_ID = Pattern.compile("(?i)(.*_)?(id|key|pk|seq)");

    /** What the reader of a step needs to know of its changes: the values of a key, signed rows, or nothing. */
    private record Need(Optional<Slot> key, boolean any) {
        static final Need NOTHING = new Need(Optional.empty(), false);
        static final Need SIGNED_ROWS = new Need(Optional.empty(), true);

        static Need keysOf(Slot slot) {
            return new Need(Optional.of(slot), true);
        }
    }

    /**
     * What the user has asked for.
     *
     * @param atAnyCost to compare large inputs by key even where the query is cheaper than that
     * @param keepsDigests false where a large input could change between its digests and its rows
     * @param handsOn whether other dynamic tables take its changes
     */
    public record Options(Optional<String> preferredKey, boolean atAnyCost, boolean keepsDigests, boolean handsOn) {}

    private final Operator root;
    private final InputSizes sizes;
    private final Options options;
    private final Dialect dialect;
    private final UsedSlots used;
    private final boolean cheaperThanDigests;
    private final Set<Operator> shared = identitySet();
    private final Set<Operator> staged = identitySet();
    private final Set<Operator> breakingTies = identitySet();
    private final IdentityHashMap<Operator, Slot> keys = new IdentityHashMap<>();
    private final IdentityHashMap<Operator, List<Operator.Digest>> digests = new IdentityHashMap<>();
    private final IdentityHashMap<Operator, Set<Need>> visited = new IdentityHashMap<>();
    private final IdentityHashMap<Operator, Boolean> additive = new IdentityHashMap<>();
    private final List<Operator> stages;

    public RefreshDesign(Operator root, InputSizes sizes, Options options, Dialect dialect) {
        this.root = root;
        this.sizes = sizes;
        this.options = options;
        this.dialect = dialect;
        this.used = new UsedSlots(root);
        this.cheaperThanDigests = !options.atAnyCost()
                && !options.handsOn()
                && options.preferredKey().isEmpty()
                && root.bottomUp().stream()
                        .allMatch(step -> step instanceof Operator.Scan
                                || KeyPaths.isRowWise(step)
                                || reads(step, child -> false).stream().noneMatch(sizes::isLargeAndCompared));
        Set<Operator> read = identitySet();
        root.bottomUp()
                .forEach(step -> step.children().stream()
                        .filter(child -> !read.add(child))
                        .forEach(shared::add));
        keep(root);
        this.stages = root.bottomUp().stream()
                .flatMap(step -> Stream.concat(
                        Stream.of(step).filter(staged::contains), digests.getOrDefault(step, List.of()).stream()))
                .sorted(Comparator.comparing(step -> !(step instanceof Operator.Scan)))
                .toList();
    }

    private static Set<Operator> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    public Operator root() {
        return root;
    }

    public InputSizes sizes() {
        return sizes;
    }

    public UsedSlots used() {
        return used;
    }

    /** Copies of inputs first, and each stage after those that it reads. */
    public List<Operator> stages() {
        return stages;
    }

    public boolean isStaged(Operator step) {
        return staged.contains(step);
    }

    /** The slot by which the root or a stage is recomputed in parts. */
    public Optional<Slot> keyOf(Operator kept) {
        return Optional.ofNullable(keys.get(kept));
    }

    public Optional<Operator.Digest> digestOf(Operator step, Slot key) {
        return digests.getOrDefault(step, List.of()).stream()
                .filter(digest -> digest.key().equals(key))
                .findFirst();
    }

    public boolean breaksTies(Operator window) {
        return breakingTies.contains(window);
    }

    /** Whether its changes are added to stored counts and sums. */
    public boolean addsUp(Operator step) {
        if (!additive.containsKey(step)) {
            additive.put(
                    step,
                    step instanceof Operator.Aggregate aggregate
                            && aggregate.isAdditive()
                            && step.changing().isEmpty()
                            && !isOverComparedRows(aggregate.child())
                            && !isOverFewRows(aggregate.child()));
        }
        return requireNonNull(additive.get(step));
    }

    /** Why any change makes it compute all its rows again. */
    public Optional<Obstacle> obstacleOf(Operator step) {
        if (step.changing().isPresent()) {
            return step.changing();
        }
        String aggregateFirst = "aggregate before it, so that it reads few rows";
        if (step instanceof Operator.Opaque opaque && opaque.promise().isEmpty()) {
            return Optional.of(opaque.obstacle());
        }
        if (step instanceof Operator.Sort sort) {
            return sort.limit().map(place -> new Obstacle(place, "it has a limit", aggregateFirst));
        }
        if (step instanceof Operator.Join join && join.kind() == From.Kind.FULL) {
            return Optional.of(
                    new Obstacle(join.location(), "it has a full join", "aggregate both sides before the join"));
        }
        if (step instanceof Operator.Window window && window.partition().isEmpty()) {
            return Optional.of(new Obstacle(
                    window.location(),
                    "it has windows with no column in common in their partition by",
                    aggregateFirst));
        }
        if (!(step instanceof Operator.Aggregate aggregate) || addsUp(step)) {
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

    /** Whether computing it again from the same rows gives the same rows. */
    public boolean isRepeatable(Operator step) {
        return staged.contains(step)
                || ((!(step instanceof Operator.Window window) || !window.dependsOnTies() || breaksTies(window))
                        && canRepeat(step)
                        && step.children().stream().allMatch(this::isRepeatable));
    }

    private boolean canRepeat(Operator step) {
        if (step instanceof Operator.Window window) {
            return window.repeatable()
                    && step.changing().isEmpty()
                    && (!window.dependsOnTies()
                            || used.of(window.child()).stream().allMatch(this::isSortable));
        }
        return step instanceof Operator.Scan
                || (KeyPaths.isRowWise(step) && (!(step instanceof Operator.Probe probe) || probe.repeatable()));
    }

    private boolean isSortable(Slot slot) {
        return dialect.comparesExactly(slot.type()) || slot.type() instanceof SqlType.Floating;
    }

    /** The inputs that computing it reads whole, and not through a stage. */
    public Set<String> readsDirectly(Operator step) {
        return reads(step, child -> staged.contains(child) && !(child instanceof Operator.Scan));
    }

    private static Set<String> reads(Operator step, Predicate<Operator> stopsAt) {
        Set<String> inputs = new LinkedHashSet<>(step instanceof Operator.Opaque opaque ? opaque.reads() : Set.of());
        if (step instanceof Operator.Scan scan) {
            inputs.add(scan.inputId());
        }
        step.children().stream().filter(stopsAt.negate()).forEach(child -> inputs.addAll(reads(child, stopsAt)));
        return inputs;
    }

    private boolean isOverComparedRows(Operator step) {
        return step instanceof Operator.Scan scan
                ? sizes.isLargeAndCompared(scan.inputId())
                : KeyPaths.isRowWise(step) && step.children().stream().anyMatch(this::isOverComparedRows);
    }

    /** Whether it reads only tiny inputs, and partial aggregates by the columns that join them to those. */
    private boolean isOverFewRows(Operator step) {
        if (step instanceof Operator.Scan scan) {
            return sizes.isTiny(scan.inputId());
        }
        List<Operator> others =
                step.children().stream().filter(child -> !isOverFewRows(child)).toList();
        return KeyPaths.isRowWise(step)
                && (others.isEmpty()
                        || (others.size() == 1
                                && step instanceof Operator.Join join
                                && others.get(0) instanceof Operator.Aggregate partial
                                && addsUp(partial)
                                && partial.keys().stream()
                                        .allMatch(key -> join.equalTo(key).isPresent())));
    }

    /** Whether a refresh reads an input only through its copies. */
    public boolean isCopied(String input) {
        return root.bottomUp().stream()
                .allMatch(step -> step instanceof Operator.Scan scan
                        ? !scan.inputId().equals(input) || staged.contains(step)
                        : !(step instanceof Operator.Opaque opaque
                                        && opaque.reads().contains(input))
                                && !(step instanceof Operator.Probe probe
                                        && probe.equalities().isEmpty()
                                        && readsDirectly(probe).contains(input)));
    }

    /** Whether the root or a stage computes all its rows again on any change. */
    public boolean isRecomputedWhole(Operator kept) {
        Operator top = kept;
        while (obstacleOf(top).isEmpty() && KeyPaths.isRowWise(top) && top instanceof Operator.Unary unary) {
            top = unary.child();
        }
        return obstacleOf(top).isPresent();
    }

    private void keep(Operator step) {
        if (step instanceof Operator.Scan) {
            return;
        }
        if (isRecomputedWhole(step)) {
            descend(step, Need.NOTHING);
            return;
        }
        Optional<Slot> key = addsUp(step) ? Optional.empty() : bestKey(step);
        key.ifPresent(slot -> keys.put(step, slot));
        descend(step, key.map(Need::keysOf).orElse(Need.SIGNED_ROWS));
    }

    private Optional<Slot> bestKey(Operator step) {
        return used.of(step).stream()
                .filter(slot -> !slot.equals(Slot.ONE) && dialect.comparesExactly(slot.type()) && gain(step, slot) > 0)
                .min(Comparator.<Slot, Boolean>comparing(slot -> options.preferredKey()
                                .filter(slot.label()::equalsIgnoreCase)
                                .isEmpty())
                        .thenComparing(slot -> -gain(step, slot))
                        .thenComparing(
                                slot -> !LOOKS_LIKE_ID.matcher(slot.label()).matches()));
    }

    /** How many steps would need a stage, or could not be followed at all, if it were not for this key. */
    private int gain(Operator step, Slot slot) {
        if (addsUp(step) || obstacleOf(step).isPresent()) {
            return 0;
        }
        List<KeyPaths.Place> places = KeyPaths.beneath(step, slot);
        if (places.isEmpty()) {
            return takesDigests(step) ? 1 : 0;
        }
        return (KeyPaths.isRowWise(step) && canRepeat(step) ? 0 : 2)
                + places.stream()
                        .mapToInt(place -> gain(place.step(), place.slot()))
                        .sum();
    }

    private boolean takesDigests(Operator step) {
        return options.keepsDigests() && !cheaperThanDigests && isOverComparedRows(step) && couldRepeatAll(step);
    }

    /** Whether the query only filters and joins this input, which takes less than finding the rows that changed. */
    public boolean isNotWorthComparing(String input) {
        return cheaperThanDigests && sizes.isLargeAndCompared(input);
    }

    private boolean couldRepeatAll(Operator step) {
        return addsUp(step) || (canRepeat(step) && step.children().stream().allMatch(this::couldRepeatAll));
    }

    private void place(Operator step, Need need) {
        if (!visited.computeIfAbsent(step, unused -> new HashSet<>()).add(need) || staged.contains(step)) {
            return;
        }
        if (wantsStage(step, need)) {
            staged.add(step);
            keep(step);
            return;
        }
        if (shared.contains(step)) {
            // Its readers must all see the same rows.
            step.bottomUp().stream()
                    .filter(each -> each instanceof Operator.Window && canRepeat(each))
                    .forEach(breakingTies::add);
        }
        descend(step, need);
    }

    private boolean wantsStage(Operator step, Need need) {
        if (step instanceof Operator.Scan scan) {
            return need.any() && sizes.compared().contains(scan.inputId()) && sizes.isModest(scan.inputId());
        }
        boolean modest = reads(
                        step,
                        each -> each instanceof Operator.Aggregate
                                && obstacleOf(each).isEmpty())
                .stream()
                .allMatch(sizes::isModest);
        if (addsUp(step)
                || (shared.contains(step)
                        && !couldRepeatAll(step)
                        && (modest
                                || step.bottomUp().stream()
                                        .anyMatch(each -> each.changing().isPresent())))) {
            return true;
        }
        if (obstacleOf(step).isPresent()) {
            return need.any() && (modest || step instanceof Operator.Aggregate);
        }
        if (need.key().filter(key -> gain(step, key) > 1).isPresent()) {
            return false;
        }
        if (step instanceof Operator.Filter) {
            // What a filter leaves of a window's rows is less to keep than all of them.
            Operator source = step;
            while (source instanceof Operator.Filter || source instanceof Operator.Project) {
                source = source.children().get(0);
            }
            return source instanceof Operator.Window window
                    && obstacleOf(window).isEmpty()
                    && (need.any()
                            ? !canReplay(window)
                            : !reads(window, this::addsUp).isEmpty())
                    && bestKey(step).isPresent();
        }
        return step instanceof Operator.Aggregate
                || (step instanceof Operator.Window window && need.any() && !canReplay(window));
    }

    /** Whether its old rows can be computed again, from its child's new rows and their changes. */
    private boolean canReplay(Operator.Window window) {
        return canRepeat(window) && !isOverComparedRows(window.child());
    }

    private void descend(Operator step, Need need) {
        if (!need.any() || obstacleOf(step).isPresent()) {
            step.children().forEach(child -> place(child, Need.NOTHING));
            return;
        }
        List<KeyPaths.Place> places =
                need.key().map(key -> KeyPaths.beneath(step, key)).orElse(List.of());
        if (places.isEmpty() && need.key().isPresent() && takesDigests(step)) {
            Slot key = need.key().get();
            digests.computeIfAbsent(step, unused -> new ArrayList<>())
                    .add(new Operator.Digest(step, key, new Slot(Integer.MAX_VALUE, SqlType.TEXT, "")));
            step.children().forEach(child -> place(child, Need.NOTHING));
            return;
        }
        if (places.isEmpty() && step instanceof Operator.Window && canRepeat(step)) {
            breakingTies.add(step);
        }
        List<KeyPaths.Place> keyed = Stream.concat(places.stream(), KeyPaths.across(step, places).stream())
                .toList();
        keyed.forEach(place -> place(place.step(), Need.keysOf(place.slot())));
        Set<Operator> placed = identitySet();
        keyed.forEach(place -> placed.add(place.step()));
        step.children().stream()
                .filter(child -> !placed.contains(child))
                .forEach(child -> place(child, Need.SIGNED_ROWS));
    }
}
