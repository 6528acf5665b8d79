package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Finds the slots that a query's result depends on. No other is computed or stored. */
public final class UsedSlots {
    private final Set<Slot> used = new HashSet<>();
    private final IdentityHashMap<Operator, List<Slot>> byOperator = new IdentityHashMap<>();

    UsedSlots(Operator root) {
        used.addAll(root.outputs());
        List<Operator> readersFirst = root.bottomUp();
        Collections.reverse(readersFirst);
        readersFirst.forEach(this::visit);
    }

    /** The result is never empty, since SQL has no rows without columns. */
    public List<Slot> of(Operator operator) {
        return byOperator.computeIfAbsent(operator, this::find);
    }

    private List<Slot> find(Operator operator) {
        List<Slot> slots = operator.outputs().stream()
                .filter(slot -> operator instanceof Operator.Digest || used.contains(slot))
                .toList();
        return slots.isEmpty() ? List.of(Slot.ONE) : slots;
    }

    public boolean has(Slot slot) {
        return used.contains(slot);
    }

    private void visit(Operator operator) {
        if (operator instanceof Operator.Project project) {
            useTermsOf(project.columns());
        } else if (operator instanceof Operator.Window window) {
            useTermsOf(window.calls());
            used.addAll(window.partition());
        } else if (operator instanceof Operator.Aggregate aggregate) {
            used.addAll(aggregate.keys());
            aggregate.measures().stream()
                    .filter(measure -> has(measure.slot()))
                    .forEach(measure -> used.addAll(measure.call().slots()));
        } else if (operator instanceof Operator.Union union) {
            union.outputs().stream()
                    .filter(this::has)
                    .forEach(slot -> union.children().forEach(child -> used.add(union.sourceOf(slot, child))));
        } else if (operator instanceof Operator.Opaque) {
            operator.children().forEach(child -> used.addAll(child.outputs()));
        } else {
            operator.terms().forEach(term -> used.addAll(term.slots()));
        }
        if (operator instanceof Operator.Candidates candidates) {
            used.add(candidates.complete());
        }
        if (operator instanceof Operator.Binary binary) {
            binary.equalities().forEach(pair -> used.addAll(List.of(pair.left(), pair.right())));
        }
    }

    private void useTermsOf(List<Operator.Output> outputs) {
        outputs.stream()
                .filter(output -> has(output.slot()))
                .forEach(output -> used.addAll(output.term().slots()));
    }
}
