package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Decides which operators keep their rows in auxiliary tables, and by which key each table is recomputed. It works down
 * from the root with what each reader needs, and keeps rows only where that need could not be met without them.
 */
final class AuxiliaryPlacement {
    private static final Pattern LOOKS_LIKE_ID = Pattern.compile("(?i)(.*_)?(id|key|pk|seq)");

    /** Says what the reader of an operator needs to know of its changes: the values of a key, its delta, or nothing. */
    private record Need(Optional<Slot> key, boolean any) {
        static final Need NOTHING = new Need(Optional.empty(), false);
        static final Need DELTA = new Need(Optional.empty(), true);

        static Need keysOf(Slot slot) {
            return new Need(Optional.of(slot), true);
        }
    }

    final Set<Operator> stored = Operator.newSet();
    final Set<Operator> breakingTies = Operator.newSet();
    final IdentityHashMap<Operator, Slot> keys = new IdentityHashMap<>();
    final IdentityHashMap<Operator, List<Operator.Digest>> digests = new IdentityHashMap<>();
    private final OperatorRules rules;
    private final UsedSlots used;
    private final InputSizes sizes;
    private final Optional<String> preferredKey;
    private final Dialect dialect;
    private final Set<Operator> shared = Operator.newSet();
    private final IdentityHashMap<Operator, Set<Need>> visited = new IdentityHashMap<>();

    AuxiliaryPlacement(
            Operator root,
            OperatorRules rules,
            UsedSlots used,
            InputSizes sizes,
            RefreshOptions options,
            Dialect dialect) {
        this.rules = rules;
        this.used = used;
        this.sizes = sizes;
        this.preferredKey = options.refreshKey().map(key -> key.column().name());
        this.dialect = dialect;
        Set<Operator> read = Operator.newSet();
        root.bottomUp()
                .forEach(operator -> operator.children().stream()
                        .filter(child -> !read.add(child))
                        .forEach(shared::add));
        store(root);
    }

    private void store(Operator operator) {
        if (operator instanceof Operator.Scan) {
            return;
        }
        if (rules.obstacleAtOrUnder(operator).isPresent()) {
            descend(operator, Need.NOTHING);
            return;
        }
        Optional<Slot> key = rules.addsUp(operator) ? Optional.empty() : bestKey(operator);
        key.ifPresent(slot -> keys.put(operator, slot));
        if (rules.keepsFirstRows(operator)
                && rules.isDeterministic(operator.children().get(0))) {
            breakingTies.add(operator.children().get(0));
        }
        descend(operator, key.map(Need::keysOf).orElse(Need.DELTA));
    }

    private Optional<Slot> bestKey(Operator operator) {
        return used.of(operator).stream()
                .filter(slot ->
                        !slot.equals(Slot.ONE) && dialect.comparesExactly(slot.type()) && gain(operator, slot) > 0)
                .min(Comparator.<Slot, Boolean>comparing(slot -> preferredKey
                                .filter(slot.label()::equalsIgnoreCase)
                                .isEmpty())
                        .thenComparing(slot -> -gain(operator, slot))
                        .thenComparing(
                                slot -> !LOOKS_LIKE_ID.matcher(slot.label()).matches()));
    }

    /** Counts the operators that would need an auxiliary table, or could not be followed at all, if it were not for this key. */
    private int gain(Operator operator, Slot slot) {
        if (rules.addsUp(operator) || rules.obstacleOf(operator).isPresent()) {
            return 0;
        }
        List<KeyPaths.Place> places = KeyPaths.beneath(operator, slot);
        if (places.isEmpty()) {
            return rules.takesDigests(operator) ? 1 : 0;
        }
        return (KeyPaths.isRowWise(operator) && rules.isDeterministic(operator) ? 0 : 2)
                + places.stream()
                        .mapToInt(place -> gain(place.operator(), place.slot()))
                        .sum();
    }

    private void place(Operator operator, Need need) {
        if (!visited.computeIfAbsent(operator, unused -> new HashSet<>()).add(need) || stored.contains(operator)) {
            return;
        }
        if (needsTable(operator, need)) {
            stored.add(operator);
            store(operator);
            return;
        }
        if (shared.contains(operator)) {
            // Its readers must all see the same rows.
            operator.bottomUp().stream()
                    .filter(each -> each instanceof Operator.Window && rules.isDeterministic(each))
                    .forEach(breakingTies::add);
        }
        descend(operator, need);
    }

    private boolean needsTable(Operator operator, Need need) {
        if (operator instanceof Operator.Scan scan) {
            return need.any() && sizes.compared().contains(scan.inputId()) && sizes.isSmall(scan.inputId());
        }
        boolean small = operator
                .inputs(each -> each instanceof Operator.Candidates
                        || (each instanceof Operator.Aggregate
                                && rules.obstacleOf(each).isEmpty()))
                .stream()
                .allMatch(sizes::isSmall);
        if (rules.addsUp(operator)
                || rules.keepsFirstRows(operator)
                || operator instanceof Operator.Candidates
                || (shared.contains(operator)
                        && !rules.isDeterministicThroughout(operator)
                        && (small || operator.hasVolatilePart()))) {
            return true;
        }
        if (rules.obstacleOf(operator).isPresent()) {
            return need.any() && (small || operator instanceof Operator.Aggregate);
        }
        if (need.key().filter(key -> gain(operator, key) > 1).isPresent()) {
            return false;
        }
        if (operator instanceof Operator.Filter) {
            // What a filter leaves of a window's rows is less to keep than all of them.
            Operator source = operator;
            while (source instanceof Operator.Filter || source instanceof Operator.Project) {
                source = source.children().get(0);
            }
            return source instanceof Operator.Window window
                    && rules.obstacleOf(window).isEmpty()
                    && (need.any()
                            ? !canReplay(window)
                            : !window.inputs(rules::addsUp).isEmpty())
                    && bestKey(operator).isPresent();
        }
        return operator instanceof Operator.Aggregate
                || (operator instanceof Operator.Window window && need.any() && !canReplay(window));
    }

    /** Returns whether its old rows can be computed again from its child's new rows and delta. */
    private boolean canReplay(Operator.Window window) {
        return rules.isDeterministic(window) && !rules.isOverComparedRows(window.child());
    }

    private void descend(Operator operator, Need need) {
        if (!need.any() || rules.obstacleOf(operator).isPresent()) {
            operator.children().forEach(child -> place(child, Need.NOTHING));
            return;
        }
        List<KeyPaths.Place> places =
                need.key().map(key -> KeyPaths.beneath(operator, key)).orElse(List.of());
        if (places.isEmpty() && need.key().isPresent() && rules.takesDigests(operator)) {
            digests.computeIfAbsent(operator, unused -> new ArrayList<>())
                    .add(new Operator.Digest(
                            operator, need.key().get(), new Slot(Integer.MAX_VALUE, SqlType.TEXT, "")));
            operator.children().forEach(child -> place(child, Need.NOTHING));
            return;
        }
        if (places.isEmpty() && operator instanceof Operator.Window && rules.isDeterministic(operator)) {
            breakingTies.add(operator);
        }
        Set<Operator> placed = Operator.newSet();
        for (KeyPaths.Place keyed : Stream.concat(places.stream(), KeyPaths.across(operator, places).stream())
                .toList()) {
            place(keyed.operator(), Need.keysOf(keyed.slot()));
            placed.add(keyed.operator());
        }
        operator.children().stream()
                .filter(child -> !placed.contains(child))
                .forEach(child -> place(child, Need.DELTA));
    }
}
