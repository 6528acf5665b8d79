package dev.sqlwarehouse.template;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.time.ZoneId;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds what every template of a run can read. */
public record Globals(
        Dialect dialect, String target, String schema, Mapping vars, Map<String, String> environment, ZoneId zone) {
    private static final Pattern CALL =
            Pattern.compile("\\b(env_)?var\\s*\\((?:\\s*['\"]([^'\"$]*)['\"]\\s*[,)]|(?=([^,)]*)))");
    private static final Pattern QUOTED_PART = Pattern.compile("['\"}]([\\w.:-]+)(?=['\"$])");

    /** Returns a template's text, followed by those of these values that it may read. */
    public String withValuesNamedIn(String text) {
        Set<String> values = new TreeSet<>();
        CALL.matcher(text).results().forEach(call -> {
            boolean fromEnvironment = call.group(1) != null;
            Stream<String> names = call.group(2) != null
                    ? Stream.of(call.group(2))
                    : (fromEnvironment ? environment.keySet() : vars.keys())
                            .stream().filter(name -> mayBeMeant(name, call.group(3), text));
            names.forEach(name -> values.add(name + "="
                    + (fromEnvironment
                            ? environment.get(name)
                            : vars.get(name).map(Value::canonical).orElse(null))));
        });
        if (text.matches("(?s).*\\btarget\\b(?!\\.schema).*")) {
            values.add("target=" + target);
        }
        return text + String.join("\n", values);
    }

    /** Returns all vars, if the text reads one by a name that is neither spelled out nor a macro's parameter; else empty. */
    public String varsByComputedName(String text) {
        return CALL.matcher(text)
                        .results()
                        .filter(call -> call.group(1) == null && call.group(2) == null)
                        .map(call -> call.group(3).strip())
                        .anyMatch(name -> !QUOTED_PART.matcher(name).find()
                                && !Pattern.compile("(macro|function)\\s+\\w+[^>%]*\\b" + Pattern.quote(name) + "\\b")
                                        .matcher(text)
                                        .find())
                ? vars.canonical()
                : "";
    }

    // A computed name was handed in as text from somewhere, or is put together from parts.
    private static boolean mayBeMeant(String name, String expression, String text) {
        return text.contains("'" + name + "'")
                || text.contains('"' + name + '"')
                || QUOTED_PART
                        .matcher(expression)
                        .results()
                        .map(part -> part.group(1))
                        .anyMatch(part -> part.length() > 1 && name.contains(part));
    }
}
