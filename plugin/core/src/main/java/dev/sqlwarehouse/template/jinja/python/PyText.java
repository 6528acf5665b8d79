package dev.sqlwarehouse.template.jinja.python;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Represents a str. It is counted and cut by code point. */
public record PyText(String text) implements Py {
    public PyText {
        Sizes.ofText(text.length());
    }

    @Override
    public String type() {
        return "str";
    }

    @Override
    public String str() {
        return text;
    }

    @Override
    public String repr() {
        char quote = text.contains("'") && !text.contains("\"") ? '"' : '\'';
        var shown = new StringBuilder().append(quote);
        text.codePoints()
                .forEach(point -> shown.append(
                        switch (point) {
                            case '\\' -> "\\\\";
                            case '\n' -> "\\n";
                            case '\r' -> "\\r";
                            case '\t' -> "\\t";
                            default ->
                                point == quote
                                        ? "\\" + quote
                                        : Character.isISOControl(point) || point == 0xa0
                                                ? String.format(Locale.ROOT, "\\x%02x", point)
                                                : Character.toString(point);
                        }));
        return shown.append(quote).toString();
    }

    @Override
    public boolean isTrue() {
        return !text.isEmpty();
    }

    public int length() {
        Work.spendOnText(text.length());
        return text.codePointCount(0, text.length());
    }

    @Override
    public Optional<List<Py>> elements() {
        Sizes.ofList(text.length());
        return Optional.of(text.codePoints()
                .mapToObj(point -> Py.of(Character.toString(point)))
                .toList());
    }

    @Override
    public Optional<Py> item(Py key) {
        return PySequence.place(key, length())
                .map(place -> Py.of(Character.toString(text.codePointAt(text.offsetByCodePoints(0, place)))));
    }

    @Override
    public Optional<Py> attribute(String name) {
        return new TextMethods(text).named(name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        Work.spendOnText(text.length());
        return other instanceof PyText same && text.equals(same.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
