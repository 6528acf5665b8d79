package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Implements the variable {@code loop}. Calling it runs a recursive loop over other items. */
final class LoopState implements PyObject {
    private final List<Py> items;
    private final int depth;
    private final UnaryOperator<Py> again;
    private int index = -1;
    private Optional<List<Py>> lastSeen = Optional.empty();

    LoopState(List<Py> items, int depth, UnaryOperator<Py> again) {
        this.items = items;
        this.depth = depth;
        this.again = again;
    }

    boolean advance() {
        return ++index < items.size();
    }

    Py current() {
        return items.get(index);
    }

    @Override
    public String type() {
        return "loop";
    }

    @Override
    public Py call(Args args) {
        return again.apply(args.to("loop").required(0, "items"));
    }

    @Override
    public Optional<Py> attribute(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "index" -> Py.of(index + 1L);
                    case "index0" -> Py.of(index);
                    case "revindex" -> Py.of((long) items.size() - index);
                    case "revindex0" -> Py.of(items.size() - index - 1L);
                    case "first" -> Py.of(index == 0);
                    case "last" -> Py.of(index == items.size() - 1);
                    case "length" -> Py.of(items.size());
                    case "depth" -> Py.of(depth + 1L);
                    case "depth0" -> Py.of(depth);
                    case "previtem" -> index > 0 ? items.get(index - 1) : null;
                    case "nextitem" -> index + 1 < items.size() ? items.get(index + 1) : null;
                    case "cycle" ->
                        Py.function(
                                name,
                                args -> args.required(
                                        index % Math.max(1, args.positional().size()), "value"));
                    case "changed" ->
                        Py.function(name, args -> {
                            boolean changed = !lastSeen.equals(Optional.of(args.positional()));
                            lastSeen = Optional.of(args.positional());
                            return Py.of(changed);
                        });
                    default -> null;
                });
    }
}
