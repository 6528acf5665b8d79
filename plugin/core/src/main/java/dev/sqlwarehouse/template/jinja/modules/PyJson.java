package dev.sqlwarehouse.template.jinja.modules;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sqlwarehouse.template.jinja.python.Operators;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import dev.sqlwarehouse.template.jinja.python.PyText;
import dev.sqlwarehouse.template.jinja.python.Sizes;
import dev.sqlwarehouse.template.jinja.python.TextMethods;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads and writes JSON as Python's {@code json} does. An {@code indent} below zero keeps it on one line. */
public record PyJson(boolean sortsKeys, int indent) {
    /** The result is empty if the text is not JSON. */
    public static Optional<Py> read(String text) {
        try (JsonParser parser = new JsonFactory().createParser(text)) {
            Optional<Py> value = parser.nextToken() == null ? Optional.empty() : Optional.of(value(parser));
            return parser.nextToken() == null ? value : Optional.empty();
        } catch (IOException malformed) {
            return Optional.empty();
        }
    }

    private static Py value(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            var dict = new PyDict();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String key = parser.currentName();
                parser.nextToken();
                dict.with(key, value(parser));
            }
            return dict;
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Py> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(parser));
            }
            return Py.list(items);
        }
        return switch (parser.currentToken()) {
            case VALUE_STRING -> Py.of(parser.getText());
            case VALUE_TRUE, VALUE_FALSE -> Py.of(parser.getBooleanValue());
            case VALUE_NULL -> Py.none();
            default -> PyNumber.parse(parser.getText()).orElseThrow();
        };
    }

    public String write(Py value) {
        return write(value, 0);
    }

    private String write(Py value, int depth) {
        if (value instanceof PyDict dict) {
            Stream<Py> keys = sortsKeys ? dict.iterate().stream().sorted(Operators::compare) : dict.iterate().stream();
            return enclosed(
                    "{",
                    keys.map(key -> quoted(key instanceof PyText ? key.str() : write(key)) + ": "
                                    + write(dict.at(key), depth + 1))
                            .toList(),
                    "}",
                    depth);
        }
        if (value instanceof PySequence sequence) {
            return enclosed(
                    "[",
                    sequence.items().stream()
                            .map(item -> write(item, depth + 1))
                            .toList(),
                    "]",
                    depth);
        }
        if (value instanceof PyText || value instanceof PyDate) {
            return quoted(value.str());
        }
        if (value instanceof PyNumber) {
            return value.str().toLowerCase(Locale.ROOT);
        }
        if (value.equals(Py.none())) {
            return "null";
        }
        throw value.misuse("written as JSON");
    }

    private String enclosed(String open, List<String> parts, String close, int depth) {
        if (indent < 0 || parts.isEmpty()) {
            return open + new TextMethods(", ").join(parts) + close;
        }
        String line = "\n" + " ".repeat(Sizes.ofText((long) indent * depth));
        String inner = line + " ".repeat(Sizes.ofText(indent));
        return open + inner + new TextMethods("," + inner).join(parts) + line + close;
    }

    private static String quoted(String text) {
        var quoted = new StringBuilder("\"");
        text.chars().forEach(unit -> {
            int named = "\"\\\n\r\t\b\f".indexOf(unit);
            quoted.append(
                    named >= 0
                            ? "\\" + "\"\\nrtbf".charAt(named)
                            : unit < ' ' || unit > '~'
                                    ? String.format(Locale.ROOT, "\\u%04x", unit)
                                    : Character.toString(unit));
        });
        return quoted.append('"').toString();
    }
}
