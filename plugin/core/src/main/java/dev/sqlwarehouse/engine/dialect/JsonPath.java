package dev.sqlwarehouse.engine.dialect;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Represents a way into a JSON document, such as {@code $.items[0].id}. The leading {@code $.} is optional. */
public record JsonPath(List<Step> steps) {
    private static final Pattern STEP = Pattern.compile("\\.([^.\\[\\]\"\\\\*]+)|\\.\"([^\"\\\\]+)\"|\\[(\\d{1,9})]");

    /** Represents a key of an object, or the position in an array written in digits. */
    public record Step(String text, boolean isIndex) {}

    public static JsonPath parse(String path) {
        String rest = path.startsWith("$") ? path.substring(1) : path.startsWith("[") ? path : "." + path;
        List<Step> steps = new ArrayList<>();
        Matcher step = STEP.matcher(rest);
        for (int position = 0; position < rest.length() || steps.isEmpty(); position = step.end()) {
            if (!step.region(position, rest.length()).lookingAt()) {
                throw new WarehouseException(
                        "'" + path + "' is not a JSON path", "write it as user.id or items[0].price");
            }
            steps.add(
                    step.group(3) != null
                            ? new Step(step.group(3), true)
                            : new Step(requireNonNullElse(step.group(1), step.group(2)), false));
        }
        return new JsonPath(steps);
    }

    /** Returns the path with each key written by {@code key} and each index in brackets. */
    public String spell(UnaryOperator<String> key) {
        return steps.stream()
                .map(step -> step.isIndex() ? "[" + step.text() + "]" : key.apply(step.text()))
                .collect(joining("", "$", ""));
    }
}
