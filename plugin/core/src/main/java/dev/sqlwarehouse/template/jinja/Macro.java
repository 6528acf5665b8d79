package dev.sqlwarehouse.template.jinja;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.Undefined;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Holds a macro's definition. It keeps nothing from one call to the next. */
public final class Macro {
    static final String CALLER = "caller";

    record Parameter(String name, Optional<Expression> fallback) {}

    /** This is how {@code return} leaves a macro. */
    static final class Returned extends RuntimeException {
        private static final long serialVersionUID = 1L;
        private final transient Py value;

        Returned(Py value) {
            super(null, null, false, false);
            this.value = value;
        }
    }

    private final String name;
    private final Location location;
    private final List<Parameter> parameters;
    private final List<Statement> body;
    private final Set<String> namesUsed;
    private final String source;

    Macro(
            String name,
            Location location,
            List<Parameter> parameters,
            List<Statement> body,
            Set<String> namesUsed,
            String source) {
        this.name = name;
        this.location = location;
        this.parameters = parameters;
        this.body = body;
        this.namesUsed = namesUsed;
        this.source = source;
    }

    /** Returns the macros and tests that a file defines. What lies between them is passed over. */
    public static List<Macro> allIn(TextFile file) {
        return StatementParser.definitions(file.text(), file.location());
    }

    public String name() {
        return name;
    }

    public Location location() {
        return location;
    }

    /** Returns its text, as it is written. */
    public String source() {
        return source;
    }

    public boolean isMaterialization() {
        return name.startsWith("materialization_") && !source.startsWith(name);
    }

    /** Returns its text with the tags around it. */
    public String definition() {
        return "{% " + (source.startsWith(name) ? "macro" : name.substring(0, name.indexOf('_'))) + " " + source + "%}";
    }

    public boolean hasParameter(String parameter) {
        return parameters.stream().anyMatch(own -> own.name().equals(parameter));
    }

    /** Returns the macro as a value of one rendering. It sees none of its caller's variables. */
    public Py boundTo(Run run) {
        return within(new Frame(run, location.path()));
    }

    Py within(Frame outer) {
        return Py.function(name, args -> call(args, outer.child()));
    }

    private Py call(Args args, Frame frame) {
        Map<String, Py> named = new LinkedHashMap<>(args.named());
        List<Parameter> missing = new ArrayList<>();
        for (int place = 0; place < parameters.size(); place++) {
            Parameter parameter = parameters.get(place);
            Py given = place < args.positional().size() ? args.positional().get(place) : named.remove(parameter.name());
            frame.put(
                    parameter.name(),
                    given != null
                            ? given
                            : new Undefined(
                                    parameter.name(),
                                    "the macro " + name + " was not given '" + parameter.name() + "'"));
            if (given == null) {
                missing.add(parameter);
            }
        }
        if (namesUsed.contains(CALLER) && named.containsKey(CALLER)) {
            frame.put(CALLER, requireNonNull(named.remove(CALLER)));
        }
        takeTheRest(args.after(parameters.size()).positional(), named, frame);
        return frame.run().nested(() -> {
            missing.forEach(parameter ->
                    parameter.fallback().ifPresent(fallback -> frame.put(parameter.name(), fallback.evaluate(frame))));
            try {
                return Output.capture(body, frame);
            } catch (Returned returned) {
                // The body of a call block belongs to the macro that it stands in.
                if (name.equals(CALLER)) {
                    throw returned;
                }
                return returned.value;
            }
        });
    }

    private void takeTheRest(List<Py> positional, Map<String, Py> named, Frame frame) {
        if (namesUsed.contains("varargs") && !hasParameter("varargs")) {
            frame.put("varargs", Py.tuple(positional));
        } else if (!positional.isEmpty()) {
            throw Py.error("the macro " + name + " takes at most " + Spelling.count(parameters.size(), "argument"));
        }
        if (namesUsed.contains("kwargs") && !hasParameter("kwargs")) {
            frame.put("kwargs", PyDict.of(new Args(name, List.of(), named)));
        } else if (!named.isEmpty()) {
            String other = named.keySet().iterator().next();
            throw hasParameter(other)
                    ? Py.error("the macro " + name + " got '" + other + "' twice")
                    : new WarehouseException(
                            "the macro " + name + " has no argument '" + other + "'",
                            Spelling.suggest(
                                    other,
                                    parameters.stream().map(Parameter::name).toList(),
                                    ""));
        }
    }
}
