package dev.sqlwarehouse.analysis.algebra;

import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.diagnostic.Location;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Represents one operation of a query, such as a filter or a join. Operators may share a child, so maps and sets of them go by identity. */
public sealed interface Operator {
    List<Slot> outputs();

    List<Operator> children();

    default List<Term> terms() {
        return List.of();
    }

    /** Returns why its rows may change while its children's do not. */
    default Optional<Obstacle> volatility() {
        for (Term term : terms()) {
            if (term.volatility().isPresent()) {
                return term.volatility();
            }
        }
        return Optional.empty();
    }

    /** Returns the clocks that it reads itself. */
    default Set<Clock> clocks() {
        return terms().stream().flatMap(Term::clocks).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Returns whether it or any operator beneath it is volatile. */
    default boolean hasVolatilePart() {
        return bottomUp().stream().anyMatch(operator -> operator.volatility().isPresent());
    }

    /** Returns this operator and all beneath it, each once and after its children. */
    default List<Operator> bottomUp() {
        List<Operator> order = new ArrayList<>();
        collect(this, newSet(), order);
        return order;
    }

    /** Returns the ids of the inputs that it reads, clocks among them, without looking beneath the operators that it {@code stopsAt}. */
    default Set<String> inputs(Predicate<Operator> stopsAt) {
        Set<String> inputs = new LinkedHashSet<>(this instanceof Opaque opaque ? opaque.reads() : Set.of());
        if (this instanceof Scan scan) {
            inputs.add(scan.inputId());
        }
        clocks().forEach(clock -> inputs.add(clock.name()));
        children().stream().filter(stopsAt.negate()).forEach(child -> inputs.addAll(child.inputs(stopsAt)));
        return inputs;
    }

    /** Returns the same operation over other children, which have the slots of its own. */
    default Operator withChildren(List<Operator> others) {
        if (others.isEmpty()) {
            return this;
        }
        Operator first = others.get(0);
        if (this instanceof Project project) {
            return new Project(first, project.columns);
        } else if (this instanceof Filter filter) {
            return new Filter(first, filter.condition);
        } else if (this instanceof Expand expand) {
            return new Expand(first, expand.call, expand.made, expand.outer);
        } else if (this instanceof Join join) {
            return join.withSides(first, others.get(1));
        } else if (this instanceof Apply apply) {
            return new Apply(
                    first, others.get(1), apply.term, apply.result, apply.equalities, apply.repeatable, apply.location);
        } else if (this instanceof Union union) {
            return new Union(others, union.outputs);
        } else if (this instanceof Aggregate aggregate) {
            return new Aggregate(first, aggregate.keys, aggregate.measures, aggregate.location);
        } else if (this instanceof Window window) {
            return new Window(first, window.calls, window.partition, window.repeatable, window.location);
        } else if (this instanceof Sort sort) {
            return new Sort(first, sort.clauses, sort.limit);
        } else if (this instanceof Candidates candidates) {
            return new Candidates(first, candidates.order, candidates.needed, candidates.complete);
        } else if (this instanceof Digest digest) {
            return new Digest(first, digest.key, digest.digest);
        }
        var opaque = (Opaque) this;
        return new Opaque(
                opaque.outputs,
                opaque.around,
                others,
                opaque.reads,
                opaque.clocks,
                opaque.obstacle,
                opaque.volatility,
                opaque.promise);
    }

    /** Returns an empty set of operators, which tells them apart by identity. */
    static Set<Operator> newSet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    private static void collect(Operator operator, Set<Operator> seen, List<Operator> order) {
        if (seen.add(operator)) {
            operator.children().forEach(child -> collect(child, seen, order));
            order.add(operator);
        }
    }

    private static List<Slot> concat(List<Slot> first, Stream<Slot> more) {
        return Stream.concat(first.stream(), more).toList();
    }

    /** Has one child. */
    sealed interface Unary extends Operator {
        Operator child();

        @Override
        default List<Operator> children() {
            return List.of(child());
        }

        @Override
        default List<Slot> outputs() {
            return child().outputs();
        }
    }

    /** Meets each left row with the right rows that fit it, which agree with it in the {@code equalities}. */
    sealed interface Binary extends Operator {
        Operator left();

        Operator right();

        List<Equality> equalities();

        Location location();

        @Override
        default List<Operator> children() {
            return List.of(left(), right());
        }

        default boolean isInner() {
            return this instanceof Join join && join.kind() == From.Kind.INNER;
        }

        /** Returns the slot on the other side that equals this one. */
        default Optional<Slot> equalTo(Slot slot) {
            return equalities().stream()
                    .filter(pair -> pair.left().equals(slot) || pair.right().equals(slot))
                    .map(pair -> pair.left().equals(slot) ? pair.right() : pair.left())
                    .findFirst();
        }
    }

    /** Holds two slots of one kind of type. */
    record Equality(Slot left, Slot right) {}

    /** Holds a slot and what fills it. */
    record Output(Slot slot, Term term) {}

    /** Reads an input. The slots' labels are its columns' names. */
    record Scan(String inputId, List<Slot> outputs) implements Operator {
        @Override
        public List<Operator> children() {
            return List.of();
        }
    }

    /** Computes one row from each. */
    record Project(Operator child, List<Output> columns) implements Unary {
        @Override
        public List<Slot> outputs() {
            return columns.stream().map(Output::slot).toList();
        }

        @Override
        public List<Term> terms() {
            return columns.stream().map(Output::term).toList();
        }

        /** Rewrites a term over this operator's slots as one over its child's. */
        public Term spelledOut(Term term) {
            return Term.join(
                    "",
                    term.pieces().stream()
                            .map(piece -> {
                                Term value = piece instanceof Slot slot
                                        ? columns.get(outputs().indexOf(slot)).term()
                                        : Term.of(piece);
                                return piece instanceof Slot && value.asSlot().isEmpty()
                                        ? Term.format("(%s)", value)
                                        : value;
                            })
                            .toList());
        }

        /** Returns the child's slot of which this one is a copy. */
        public Optional<Slot> sourceOf(Slot slot) {
            return columns.get(outputs().indexOf(slot)).term().asSlot();
        }
    }

    /** Keeps the rows that meet a condition. */
    record Filter(Operator child, Term condition) implements Unary {
        @Override
        public List<Term> terms() {
            return List.of(condition);
        }
    }

    /** Joins each row to those that a function such as UNNEST makes of it. An {@code outer} one keeps a row of which it makes none. */
    record Expand(Operator child, Term call, List<Slot> made, boolean outer) implements Unary {
        @Override
        public List<Slot> outputs() {
            return concat(child.outputs(), made.stream());
        }

        @Override
        public List<Term> terms() {
            return List.of(call);
        }
    }

    /** Represents an inner, left or full join. */
    record Join(
            From.Kind kind,
            Operator left,
            Operator right,
            List<Term> terms,
            List<Equality> equalities,
            Location location)
            implements Binary {
        @Override
        public List<Slot> outputs() {
            return concat(left.outputs(), right.outputs().stream());
        }

        public Join withSides(Operator newLeft, Operator newRight) {
            return new Join(kind, newLeft, newRight, terms, equalities, location);
        }
    }

    /**
     * Represents a term with a subquery over the right rows, which fills {@code result}, or without one filters the left rows.
     * It is {@code repeatable} if the same rows always give the same value.
     */
    record Apply(
            Operator left,
            Operator right,
            Term term,
            Optional<Slot> result,
            List<Equality> equalities,
            boolean repeatable,
            Location location)
            implements Binary {
        @Override
        public List<Slot> outputs() {
            return concat(left.outputs(), result.stream());
        }

        @Override
        public List<Term> terms() {
            return List.of(term);
        }
    }

    /** Represents UNION ALL of children whose outputs have its types, in its order. */
    record Union(List<Operator> children, List<Slot> outputs) implements Operator {
        public Slot sourceOf(Slot slot, Operator child) {
            return child.outputs().get(outputs.indexOf(slot));
        }
    }

    /** Gives one row for each value of the keys. */
    record Aggregate(Operator child, List<Slot> keys, List<Measure> measures, Location location) implements Unary {
        @Override
        public List<Slot> outputs() {
            return concat(keys, measures.stream().map(Measure::slot));
        }

        @Override
        public List<Term> terms() {
            return measures.stream().map(Measure::call).toList();
        }

        /** Returns whether the results over two sets of rows give the result over both. */
        public boolean isAdditive() {
            return measures.stream().noneMatch(measure -> measure.kind() == Measure.Kind.OTHER);
        }
    }

    /** Adds window functions, which all have the {@code partition} slots among theirs. Breaking ties may make it repeatable. */
    record Window(Operator child, List<Output> calls, List<Slot> partition, boolean repeatable, Location location)
            implements Unary {
        @Override
        public List<Slot> outputs() {
            return concat(child.outputs(), calls.stream().map(Output::slot));
        }

        @Override
        public List<Term> terms() {
            return calls.stream().map(Output::term).toList();
        }

        public boolean dependsOnTies() {
            return terms().stream().anyMatch(term -> term.pieces().contains(Term.Placeholder.TIES));
        }
    }

    /** Represents ORDER BY and LIMIT. {@code limit} is where the latter stands. */
    record Sort(Operator child, Term clauses, Optional<Location> limit) implements Unary {
        @Override
        public List<Term> terms() {
            return List.of(clauses);
        }
    }

    /**
     * Gives the first of its child's rows in an order: at least the {@code needed} ones, and some to spare. The slot {@code complete} says
     * whether they are all that the child has.
     */
    record Candidates(Operator child, Term order, long needed, Slot complete) implements Unary {
        @Override
        public List<Slot> outputs() {
            return concat(child.outputs(), Stream.of(complete));
        }

        @Override
        public List<Term> terms() {
            return List.of(order);
        }

        public long most() {
            return 2 * needed + 100;
        }
    }

    /** Represents a digest of the child's rows for each value of the key. */
    record Digest(Operator child, Slot key, Slot digest) implements Unary {
        @Override
        public List<Slot> outputs() {
            return List.of(key, digest);
        }
    }

    /**
     * Represents a block as the user wrote it, with the rows of a child between each two of the texts {@code around}. It also
     * {@code reads} some inputs by name.
     */
    record Opaque(
            List<Slot> outputs,
            List<String> around,
            List<Operator> children,
            Set<String> reads,
            Set<Clock> clocks,
            Obstacle obstacle,
            Optional<Obstacle> volatility,
            Optional<Promise> promise)
            implements Operator {}

    /** Holds the user's word that an opaque block splits by {@code key}, and by these slots of its children. */
    record Promise(Slot key, Set<Slot> ofChildren) {
        public Optional<Slot> of(Operator child) {
            return child.outputs().stream().filter(ofChildren::contains).findFirst();
        }
    }
}
