package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import dev.sqlwarehouse.template.jinja.python.Sizes;
import dev.sqlwarehouse.template.jinja.python.Unsupported;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Provides the functions that every Jinja template has, and dbt's {@code return}. */
final class GlobalFunctions {
    private static final Set<String> NAMES = Set.of("range", "dict", "namespace", "joiner", "cycler", "return");

    /** This is the one kind of value whose attributes a template can set. */
    record Namespace(PyDict members) implements PyObject {
        @Override
        public String type() {
            return "namespace";
        }

        @Override
        public String repr() {
            return "<Namespace " + members.repr() + ">";
        }

        @Override
        public Optional<Py> attribute(String name) {
            return members.item(Py.of(name));
        }
    }

    private GlobalFunctions() {}

    static Optional<Py> named(String name) {
        return NAMES.contains(name)
                ? Optional.of(Py.function(name, GlobalFunctions::call))
                : Unsupported.memberOf("global", name);
    }

    private static Py call(Args args) {
        var turns = new AtomicInteger();
        return switch (args.function()) {
            case "range" -> range(args);
            case "dict" -> PyDict.of(args);
            case "namespace" -> new Namespace(PyDict.of(args));
            case "joiner" ->
                Py.function("joiner", unused -> Py.of(turns.getAndIncrement() == 0 ? "" : args.text(0, "sep", ", ")));
            case "cycler" ->
                PyObject.of("cycler", name -> switch (name) {
                    case "current" -> turn(args, turns.get());
                    case "next" -> Py.function(name, unused -> turn(args, turns.getAndIncrement()));
                    case "reset" ->
                        Py.function(name, unused -> {
                            turns.set(0);
                            return Py.none();
                        });
                    default -> null;
                });
            default -> throw new Macro.Returned(args.required(0, "data"));
        };
    }

    private static Py turn(Args args, int count) {
        return args.required(count % Math.max(1, args.positional().size()), "item");
    }

    private static Py range(Args args) {
        boolean hasStart = args.positional().size() > 1;
        long start = hasStart ? args.whole(0, "start") : 0;
        long stop = args.whole(hasStart ? 1 : 0, "stop");
        long step = args.whole(2, "step", 1);
        if (step == 0) {
            throw Py.error("a range's step cannot be zero");
        }
        return PySequence.of(
                PySequence.Kind.RANGE,
                IntStream.range(0, Sizes.ofList(-Math.floorDiv(start - stop, step)))
                        .mapToObj(index -> Py.of(start + index * step))
                        .toList());
    }
}
