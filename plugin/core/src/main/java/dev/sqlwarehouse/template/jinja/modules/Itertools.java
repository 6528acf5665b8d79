package dev.sqlwarehouse.template.jinja.modules;

import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Operators;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import dev.sqlwarehouse.template.jinja.python.Sizes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Implements those functions of Python's {@code itertools} whose results have an end. */
public final class Itertools {
    private static final Set<String> NAMES = Set.of(
            "chain",
            "product",
            "permutations",
            "combinations",
            "combinations_with_replacement",
            "islice",
            "repeat",
            "zip_longest",
            "accumulate",
            "compress",
            "starmap",
            "tee");

    private Itertools() {}

    public static Py module() {
        return PyObject.of(
                "module itertools",
                name -> NAMES.contains(name)
                        ? Py.function(name, args -> PySequence.of(PySequence.Kind.GENERATOR, call(args)))
                        : null);
    }

    /** Returns rows of one item from each list, as many as the shortest has, or with {@code fill} the longest. */
    public static List<Py> zip(List<Py> lists, Optional<Py> fill) {
        List<List<Py>> columns = lists.stream().map(Py::iterate).toList();
        IntStream sizes = columns.stream().mapToInt(List::size);
        return IntStream.range(0, (fill.isPresent() ? sizes.max() : sizes.min()).orElse(0))
                .<Py>mapToObj(row -> Py.tuple(columns.stream()
                        .map(column -> row < column.size() ? column.get(row) : fill.orElseThrow())
                        .toList()))
                .toList();
    }

    private static List<Py> call(Args args) {
        Py first = args.required(0, "iterable");
        return switch (args.function()) {
            case "chain" ->
                args.positional().stream()
                        .flatMap(list -> list.iterate().stream())
                        .toList();
            case "zip_longest" ->
                zip(args.positional(), Optional.of(args.named().getOrDefault("fillvalue", Py.none())));
            case "compress" ->
                zip(List.of(first, args.required(1, "selectors")), Optional.empty()).stream()
                        .filter(pair -> pair.at(Py.of(1)).isTrue())
                        .map(pair -> pair.at(Py.of(0)))
                        .toList();
            case "starmap" ->
                args.required(1, "iterable").iterate().stream()
                        .map(given -> first.call(new Args("", given.iterate(), Map.of())))
                        .toList();
            case "tee" ->
                Collections.nCopies(
                        Sizes.ofList(args.whole(1, "n", 2)), PySequence.of(PySequence.Kind.GENERATOR, first.iterate()));
            case "repeat" -> Collections.nCopies(Sizes.ofList(args.whole(1, "times")), first);
            case "islice" ->
                Operators.slice(
                                Py.list(first.iterate()),
                                args.positional().size() > 2 ? args.required(1, "start") : Py.none(),
                                args.required(args.positional().size() > 2 ? 2 : 1, "stop"),
                                args.get(3, "step").orElse(Py.none()))
                        .iterate();
            case "accumulate" -> {
                List<Py> totals =
                        new ArrayList<>(args.given(2, "initial").stream().toList());
                first.iterate()
                        .forEach(item -> totals.add(
                                totals.isEmpty()
                                        ? item
                                        : args.given(1, "func")
                                                .map(add -> add.call(Args.of(totals.get(totals.size() - 1), item)))
                                                .orElseGet(() ->
                                                        Operators.apply("+", totals.get(totals.size() - 1), item))));
                yield totals;
            }
            case "product" ->
                picks(
                        Collections.nCopies(Sizes.ofList(args.whole(Integer.MAX_VALUE, "repeat", 1)), args.positional())
                                .stream()
                                .flatMap(List::stream)
                                .map(Py::iterate)
                                .toList(),
                        (taken, next) -> true);
            default ->
                picks(
                        Collections.nCopies(
                                Sizes.ofList(args.whole(1, "r", first.iterate().size())), first.iterate()),
                        (taken, next) -> args.function().equals("permutations")
                                ? !taken.contains(next)
                                : taken.isEmpty()
                                        || next
                                                >= taken.get(taken.size() - 1)
                                                        + (args.function().equals("combinations") ? 1 : 0));
        };
    }

    /** Returns every way to take one item of each pool, where {@code allowed} sees the places taken so far, and the next. */
    private static List<Py> picks(List<List<Py>> pools, BiPredicate<List<Integer>, Integer> allowed) {
        List<List<Integer>> ways = List.of(List.of());
        for (List<Py> pool : pools) {
            Sizes.ofList((long) ways.size() * pool.size());
            ways = ways.stream()
                    .flatMap(taken -> IntStream.range(0, pool.size())
                            .boxed()
                            .filter(next -> allowed.test(taken, next))
                            .map(next -> Stream.concat(taken.stream(), Stream.of(next))
                                    .toList()))
                    .toList();
        }
        return ways.stream()
                .<Py>map(way -> Py.tuple(IntStream.range(0, way.size())
                        .mapToObj(pool -> pools.get(pool).get(way.get(pool)))
                        .toList()))
                .toList();
    }
}
