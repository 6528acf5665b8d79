package dev.sqlwarehouse.dbt.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.YamlReader;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.template.jinja.JinjaTemplate;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Provides dbt's YAML files, and the Jinja in their strings. */
public final class DbtYaml {
    private DbtYaml() {}

    /** A file that is not there reads as having no keys. */
    public static Mapping read(Path file, String path) {
        return Files.isRegularFile(file)
                ? YamlReader.readLikePyYaml(TextFile.read(file, path)).asMapping(path)
                : Mapping.empty(Location.of(path));
    }

    /** Renders each string, but for those under a key that is {@code left} for later. */
    public static Mapping render(Mapping mapping, Set<String> left, Function<Value.Scalar, Value> render) {
        Map<String, Mapping.Entry> entries = new LinkedHashMap<>();
        mapping.entries()
                .forEach((key, entry) -> entries.put(
                        key,
                        left.contains(key.startsWith("+") ? key.substring(1) : key)
                                ? entry
                                : new Mapping.Entry(entry.location(), renderValue(entry.value(), left, render))));
        return new Mapping(mapping.location(), entries);
    }

    private static Value renderValue(Value value, Set<String> left, Function<Value.Scalar, Value> render) {
        if (value instanceof Value.Sequence list) {
            return list(
                    list.location(),
                    list.items().stream()
                            .map(item -> renderValue(item, left, render))
                            .toList());
        }
        return value instanceof Mapping mapping
                ? render(mapping, left, render)
                : value instanceof Value.Scalar text && JinjaTemplate.hasMarks(text.text())
                        ? render.apply(text)
                        : value;
    }

    /** A string that is one expression gives that expression's value. */
    public static Value evaluate(Value.Scalar text, Run run) {
        return PyValues.toValue(new JinjaTemplate(text.text(), text.location()).evaluate(run), text.location());
    }

    /** Reads values from the command line, of which one in brackets or braces is YAML. */
    public static Mapping withLists(Mapping given) {
        Mapping read = given;
        for (String key : given.keys()) {
            if (given.get(key).orElse(null) instanceof Value.Scalar text
                    && text.text().matches("(?s)\\[.*]|\\{[^{%].*}")) {
                read = read.with(key, YamlReader.readLikePyYaml(new TextFile("the value of " + key, text.text())));
            }
        }
        return read;
    }

    public static Value list(Location location, List<? extends Value> items) {
        return new Value.Sequence(location, List.copyOf(items));
    }

    public static Mapping with(Mapping mapping, String key, String text) {
        return mapping.with(key, Value.Scalar.ofText(mapping.locationOf(key), text));
    }

    /** Returns the mapping with each item of one of its lists changed. */
    public static Mapping each(Mapping mapping, String key, UnaryOperator<Mapping> change) {
        return mapping.get(key).isEmpty()
                ? mapping
                : mapping.with(
                        key,
                        list(
                                mapping.locationOf(key),
                                mapping.mappings(key).stream().map(change).toList()));
    }

    public static Mapping without(Mapping mapping, String... keys) {
        return mapping.filter(key -> !List.of(keys).contains(key));
    }
}
