package dev.sqlwarehouse.analysis.binding;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.analysis.algebra.Measure;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Binds a GROUP BY. Where it can, it takes the aggregates apart into counts, sums, minima and maxima, which add up over
 * sets of rows. A distinct one is taken over the distinct pairs of group and value.
 */
record Grouping(Binder binder, TermBinder terms, Syntax where) {
    private static final Set<String> ADDITIVE = Set.of("count", "sum", "avg", "min", "max", "bool_and", "bool_or");

    /** Represents an aggregate of one slot. */
    private record Part(Expr.Call call, Slot argument, SqlType type) {
        boolean isDistinct() {
            return call.distinct() && Set.of("count", "sum", "avg").contains(call.name());
        }
    }

    static boolean isAggregate(Expr expression) {
        return expression instanceof Expr.Call call && call.over().isEmpty() && KnownFunctions.isAggregate(call.name());
    }

    static boolean mayAddUp(Expr.Call call) {
        return ADDITIVE.contains(call.name());
    }

    static Operator distinct(Binder binder, Operator rows, Syntax where) {
        return binder.operators().renamed(by(binder, rows, rows.outputs(), where), List.of());
    }

    static Operator by(Binder binder, Operator rows, List<Slot> keys, Syntax where) {
        return of(binder, rows, keys, List.of(), where);
    }

    /** Holds grouped rows whose {@code measures} all add up. */
    record Totals(Operator rows, List<Measure> measures) {}

    /** Enums are grouped by their text, which unlike their own type is known to compare exactly. */
    private static Operator byText(
            Binder binder, Operator rows, List<Slot> keys, List<Measure> measures, Syntax where) {
        OperatorFactory operators = binder.operators();
        Map<Slot, Operator.Output> texts = new LinkedHashMap<>();
        keys.stream()
                .filter(key -> operators.environment().isEnum(key.type()))
                .forEach(key -> texts.put(
                        key,
                        new Operator.Output(
                                operators.slot(SqlType.TEXT, key.label()),
                                operators.cast(Term.of(key), SqlType.TEXT))));
        UnaryOperator<Slot> grouped =
                key -> texts.containsKey(key) ? texts.get(key).slot() : key;
        return new Operator.Project(
                of(
                        binder,
                        operators.extend(rows, List.copyOf(texts.values())),
                        keys.stream().map(grouped).toList(),
                        measures,
                        where),
                Stream.concat(keys.stream(), measures.stream().map(Measure::slot))
                        .map(slot -> new Operator.Output(
                                slot,
                                texts.containsKey(slot)
                                        ? operators.cast(Term.of(grouped.apply(slot)), slot.type())
                                        : Term.of(slot)))
                        .toList());
    }

    static Operator of(Binder binder, Operator rows, List<Slot> keys, List<Measure> measures, Syntax where) {
        if (keys.stream().anyMatch(key -> binder.operators().environment().isEnum(key.type()))) {
            return byText(binder, rows, keys, measures, where);
        }
        for (Slot key : keys) {
            if (!binder.operators().isKey(key)) {
                throw new NotUnderstood(
                        where, "a group by a value of type " + key.type().standardName());
            }
        }
        return new Operator.Aggregate(
                rows, keys, measures, binder.locationOf(where.span().start()));
    }

    /** Adds the operators, and tells the terms what the keys and calls now stand for. */
    Operator add(Operator rows, List<OperatorFactory.Named> keyValues, List<Expr.Call> calls) {
        return group(rows, keyValues, calls).rows();
    }

    /** Does as {@link #add} does. The result is empty unless coarser groups can be added up from these. */
    Optional<Totals> totals(Operator rows, List<OperatorFactory.Named> keyValues, List<Expr.Call> calls) {
        return Optional.of(group(rows, keyValues, calls))
                .filter(totals -> calls.stream().noneMatch(Expr.Call::distinct)
                        && totals.measures().stream().noneMatch(measure -> measure.kind() == Measure.Kind.OTHER));
    }

    private Totals group(Operator rows, List<OperatorFactory.Named> keyValues, List<Expr.Call> calls) {
        Map<String, OperatorFactory.Named> distinctKeys = new LinkedHashMap<>();
        keyValues.forEach(key -> distinctKeys.putIfAbsent(key.term().normal(), key));
        List<Operator.Output> keys = operators().outputs(List.copyOf(distinctKeys.values()));
        List<Term> written = calls.stream().map(terms::call).toList();
        List<SqlType> types = operators().typesOf(written);
        Map<Slot, Slot> keySlots = new LinkedHashMap<>();
        keys.forEach(key -> keySlots.put(key.slot(), key.slot()));
        Totals grouped = additive(rows, keys, calls, types, keySlots).orElseGet(() -> {
            List<Measure> measures = new ArrayList<>();
            for (int index = 0; index < calls.size(); index++) {
                measures.add(
                        new Measure(operators().slot(types.get(index), ""), Measure.Kind.OTHER, written.get(index)));
                terms.define(calls.get(index), Term.of(measures.get(index).slot()));
            }
            return new Totals(
                    of(binder, operators().extend(rows, keys), List.copyOf(keySlots.keySet()), measures, where),
                    measures);
        });
        terms.groupBy(keys.stream()
                .collect(toMap(key -> key.term().normal(), key -> requireNonNull(keySlots.get(key.slot())))));
        return grouped;
    }

    private Optional<Totals> additive(
            Operator rows,
            List<Operator.Output> keys,
            List<Expr.Call> calls,
            List<SqlType> types,
            Map<Slot, Slot> keySlots) {
        if (!calls.stream()
                .allMatch(call -> mayAddUp(call)
                        && call.order().isEmpty()
                        && (call.arguments().size() == 1 || call.countsRows()))) {
            return Optional.empty();
        }
        List<Term> values = calls.stream().map(this::argumentOf).toList();
        Map<String, OperatorFactory.Named> distinctValues = new LinkedHashMap<>();
        values.forEach(value -> distinctValues.putIfAbsent(
                value.normal(),
                new OperatorFactory.Named(value.asSlot().map(Slot::label).orElse(""), value)));
        List<Operator.Output> arguments = operators().outputs(List.copyOf(distinctValues.values()));
        List<String> order = List.copyOf(distinctValues.keySet());
        List<Part> parts = IntStream.range(0, calls.size())
                .mapToObj(index -> new Part(
                        calls.get(index),
                        arguments.get(order.indexOf(values.get(index).normal())).slot(),
                        types.get(index)))
                .toList();
        boolean pairs = parts.stream().anyMatch(Part::isDistinct);
        if (!parts.stream().allMatch(this::addsUp) || (pairs && operators().readsLargeComparedInput(rows))) {
            return Optional.empty();
        }
        Operator source = new Operator.Project(
                rows, Stream.concat(keys.stream(), arguments.stream()).toList());
        if (pairs) {
            List<Slot> oldKeys = List.copyOf(keySlots.keySet());
            source = overPairs(source, oldKeys, parts);
            List<Slot> slots = source.outputs();
            IntStream.range(0, oldKeys.size()).forEach(index -> keySlots.put(oldKeys.get(index), slots.get(index)));
            List<Part> before = parts;
            parts = IntStream.range(0, before.size())
                    .mapToObj(index -> new Part(
                            before.get(index).call(),
                            slots.get(oldKeys.size() + index),
                            before.get(index).type()))
                    .toList();
        }
        List<Measure> measures = measures(parts);
        Operator whole = of(binder, source, List.copyOf(keySlots.values()), measures, where);
        return Optional.of(new Totals(
                whole instanceof Operator.Aggregate plain
                                && !pairs
                                && calls.stream().noneMatch(binder::mayFailOnSomeRows)
                        ? EagerAggregation.of(operators(), plain, rows, keys, arguments)
                                .orElse(whole)
                        : whole,
                measures));
    }

    /** Returns the call's argument, which is NULL for the rows that its filter leaves out. */
    private Term argumentOf(Expr.Call call) {
        Term value =
                call.countsRows() ? Term.of("1") : terms.bind(call.arguments().get(0));
        return call.filter()
                .map(filter -> Term.format("case when %s then %s end", terms.bind(filter), value))
                .orElse(value);
    }

    private boolean addsUp(Part part) {
        SqlType argument = part.argument().type();
        boolean sums = Set.of("sum", "avg").contains(part.call().name());
        // PostgreSQL and Trino add up reals as reals, whose error no bound can keep small.
        return sums
                ? (argument instanceof SqlType.Whole
                                || argument instanceof SqlType.Decimal
                                || argument.equals(SqlType.DOUBLE))
                        && (!part.isDistinct() || operators().isKey(part.argument()))
                : operators().isKey(part.argument())
                        || (part.call().name().equals("count")
                                && operators().environment().isEnum(argument))
                        || (argument instanceof SqlType.Floating
                                && part.call().name().equals("count")
                                && !part.isDistinct());
    }

    /** Returns rows with the keys and a slot for each part, in which each distinct value stands once for each group. */
    private Operator overPairs(Operator source, List<Slot> keys, List<Part> parts) {
        List<Operator> branches = new ArrayList<>();
        parts.stream()
                .filter(Part::isDistinct)
                .map(Part::argument)
                .distinct()
                .forEach(value -> branches.add(branch(
                        by(
                                binder,
                                source,
                                Stream.concat(keys.stream(), Stream.of(value)).toList(),
                                where),
                        keys,
                        parts,
                        part -> part.isDistinct() && part.argument().equals(value))));
        if (!parts.stream().allMatch(Part::isDistinct)) {
            branches.add(branch(source, keys, parts, part -> !part.isDistinct()));
        }
        return branches.size() == 1
                ? branches.get(0)
                : new Operator.Union(
                        branches,
                        branches.get(0).outputs().stream()
                                .map(slot -> operators().slot(slot.type(), slot.label()))
                                .toList());
    }

    private Operator branch(Operator rows, List<Slot> keys, List<Part> parts, Predicate<Part> served) {
        List<Operator.Output> columns = new ArrayList<>(
                operators().outputs(keys.stream().map(OperatorFactory.Named::of).toList()));
        for (Part part : parts) {
            SqlType type = part.argument().type();
            columns.add(new Operator.Output(
                    operators().slot(type, ""),
                    served.test(part) ? Term.of(part.argument()) : operators().cast(Term.of("null"), type)));
        }
        return new Operator.Project(rows, columns);
    }

    private List<Measure> measures(List<Part> parts) {
        Map<String, Measure> measures = new LinkedHashMap<>();
        for (Part part : parts) {
            Term value = Term.of(part.argument());
            BiFunction<Measure.Kind, SqlType, Slot> measure = (kind, type) -> {
                Term call = Term.format(kind.function(type) + "(%s)", value);
                return measures.computeIfAbsent(
                                call.normal(), unused -> new Measure(operators().slot(type, ""), kind, call))
                        .slot();
            };
            terms.define(
                    part.call(),
                    switch (part.call().name()) {
                        case "count" -> Term.of(measure.apply(Measure.Kind.COUNT, part.type()));
                        case "sum" -> Term.of(measure.apply(Measure.Kind.SUM, part.type()));
                        case "min" -> Term.of(measure.apply(Measure.Kind.MIN, part.type()));
                        case "max" -> Term.of(measure.apply(Measure.Kind.MAX, part.type()));
                        case "avg" ->
                            mean(
                                    measure.apply(
                                            Measure.Kind.SUM,
                                            operators()
                                                    .typesOf(List.of(Term.format("sum(%s)", value)))
                                                    .get(0)),
                                    measure.apply(Measure.Kind.COUNT, SqlType.BIGINT),
                                    part.type());
                        default ->
                            Term.of(measure.apply(
                                    part.call().name().equals("bool_and") ? Measure.Kind.MIN : Measure.Kind.MAX,
                                    part.type()));
                    });
        }
        return List.copyOf(measures.values());
    }

    private Term mean(Slot sum, Slot count, SqlType type) {
        Term rows = Term.format("nullif(%s, 0)", Term.of(count));
        if (type instanceof SqlType.Floating) {
            // Whole numbers become doubles without rounding, so that only the division rounds.
            Term scale = Term.of(
                    sum.type() instanceof SqlType.Decimal decimal && decimal.scale() < 10
                            ? "1" + "0".repeat(decimal.scale())
                            : "1");
            return Term.format(
                    "(%s / (%s * %s))",
                    operators().cast(Term.format("%s * %s", Term.of(sum), scale), type),
                    operators().cast(rows, type),
                    scale);
        }
        return operators()
                .cast(
                        Term.format(
                                "%s / %s",
                                sum.type() instanceof SqlType.Whole
                                        ? operators().cast(Term.of(sum), type)
                                        : Term.of(sum),
                                rows),
                        type);
    }

    private OperatorFactory operators() {
        return binder.operators();
    }
}
