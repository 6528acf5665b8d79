package dev.sqlwarehouse.analysis.refresh;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the times that would not come back from an Iceberg table as they went in. It keeps an instant without its zone, and only
 * microseconds. The rows beneath any join, aggregate, window or limit may be stored or staged.
 */
final class StoredTimes {
    private static final Pattern KEEPS_THE_ZONE = Pattern.compile(
            "c\\d+|date_trunc|date_add|min|max|coalesce|greatest|least|interval|year|month|day|hour|minute|second");
    private static final Set<String> BEFORE_A_BARE_USE = Set.of("by", ",", "(", "=", "<", ">", "and", "or", "between");
    private static final Set<String> AFTER_A_BARE_USE = Set.of(
            ",", ")", "=", "<", ">", "and", "or", "between", "is", "asc", "desc", "nulls", "order", "rows", "limit");
    private static final Set<String> IGNORE_THE_ZONE =
            Set.of("", "over", "min", "max", "count", "lag", "lead", "first_value", "last_value");

    private final Set<String> compared;
    private final Set<Slot> inUtc = new HashSet<>();
    private final Set<Slot> atRisk = new HashSet<>();

    /** The times of an input that is not {@code compared} are Iceberg's own, and so in UTC. */
    StoredTimes(Set<String> compared) {
        this.compared = compared;
    }

    /** Returns whether storing rows could change what the query computes from a time. */
    boolean areAtRisk(RefreshDesign design) {
        UsedSlots used = design.used();
        for (Operator operator : design.root().bottomUp()) {
            boolean storesItsInput = !(operator instanceof Operator.Project
                    || operator instanceof Operator.Filter
                    || operator instanceof Operator.Union);
            if (storesItsInput) {
                operator.children()
                        .forEach(child -> used.of(child).stream()
                                .filter(this::changesWhenStored)
                                .forEach(atRisk::add));
            }
            if (operator instanceof Operator.Opaque
                    && operator.children().stream()
                            .flatMap(child -> child.outputs().stream())
                            .anyMatch(atRisk::contains)) {
                return true;
            }
            if (atRisk.stream().anyMatch(StoredTimes::isTooFine)
                    || operator.terms().stream().anyMatch(this::readsAZoneAtRisk)) {
                return true;
            }
            note(operator);
            if (operator instanceof Operator.Scan scan && compared.contains(scan.inputId())) {
                // A compared input is read from its copy.
                used.of(scan).stream().filter(this::changesWhenStored).forEach(atRisk::add);
            } else if (design.hasAuxiliaryTable(operator)) {
                used.of(operator).stream().filter(this::changesWhenStored).forEach(atRisk::add);
            }
        }
        return false;
    }

    private void note(Operator operator) {
        if (operator instanceof Operator.Scan scan && !compared.contains(scan.inputId())) {
            inUtc.addAll(scan.outputs());
        } else if (operator instanceof Operator.Project project) {
            project.columns().forEach(column -> note(column.slot(), column.term()));
        } else if (operator instanceof Operator.Aggregate aggregate) {
            aggregate.measures().forEach(measure -> note(measure.slot(), measure.call()));
        } else if (operator instanceof Operator.Union union) {
            for (Slot slot : union.outputs()) {
                List<Slot> sources = union.children().stream()
                        .map(child -> union.sourceOf(slot, child))
                        .toList();
                if (inUtc.containsAll(sources)) {
                    inUtc.add(slot);
                } else if (sources.stream().anyMatch(atRisk::contains)) {
                    atRisk.add(slot);
                }
            }
        }
    }

    private void note(Slot slot, Term term) {
        List<Slot> times = term.slots().stream()
                .filter(each -> !(each.type() instanceof SqlType.Whole))
                .toList();
        boolean keepsTheZone = SqlScanner.tokens(term.sql()).stream()
                .allMatch(token -> token.kind() != Token.Kind.WORD
                        || KEEPS_THE_ZONE.matcher(token.name()).matches());
        if (keepsTheZone
                && term.clocks().findAny().isEmpty()
                && !times.isEmpty()
                && times.stream().allMatch(each -> isZoned(each) && inUtc.contains(each))) {
            inUtc.add(slot);
        } else if (term.asSlot().filter(atRisk::contains).isPresent()) {
            atRisk.add(slot);
        }
    }

    private boolean changesWhenStored(Slot slot) {
        return isTooFine(slot) || (isZoned(slot) && !inUtc.contains(slot));
    }

    private static boolean isZoned(Slot slot) {
        return slot.type() instanceof SqlType.Timestamp timestamp && timestamp.zoned();
    }

    private static boolean isTooFine(Slot slot) {
        return slot.type() instanceof SqlType.Timestamp timestamp && timestamp.precision() > 6;
    }

    /** Copying, comparing and sorting an instant do not depend on its zone. */
    private boolean readsAZoneAtRisk(Term term) {
        Set<String> names =
                term.slots().stream().filter(atRisk::contains).map(Slot::name).collect(toSet());
        List<String> words = List.of(term.normal().split(" ", -1));
        Deque<String> calls = new ArrayDeque<>(List.of(""));
        for (int at = 0; at < words.size() && !names.isEmpty(); at++) {
            String word = words.get(at);
            if (word.equals("(")) {
                calls.push(at == 0 ? "" : words.get(at - 1));
            } else if (word.equals(")") && calls.size() > 1) {
                calls.pop();
            } else if (names.contains(word)
                    && !(IGNORE_THE_ZONE.contains(calls.getFirst())
                            && (calls.size() == 1 || calls.size() == 2)
                            && (at == 0 || BEFORE_A_BARE_USE.contains(words.get(at - 1)))
                            && (at == words.size() - 1 || AFTER_A_BARE_USE.contains(words.get(at + 1))))) {
                return true;
            }
        }
        return false;
    }
}
