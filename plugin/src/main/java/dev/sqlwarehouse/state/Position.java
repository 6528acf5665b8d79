package dev.sqlwarehouse.state;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How far a node has read its inputs: a few named texts. One that was never set reads as empty. */
public record Position(Map<String, String> values) {
    public static final Position NONE = new Position(Map.of());

    public String get(String name) {
        return values.getOrDefault(name, "");
    }

    public long number(String name) {
        return get(name).isEmpty() ? 0 : Long.parseLong(get(name));
    }

    public Position with(String name, String text) {
        Map<String, String> changed = new TreeMap<>(values);
        changed.put(name, text);
        return new Position(changed);
    }

    public Position with(String name, long number) {
        return with(name, Long.toString(number));
    }

    public Position with(String name, Position nested) {
        return with(name, nested.stored());
    }

    /** The position that {@link #with} stored under a name. */
    public Position nested(String name) {
        return parse(get(name));
    }

    static Position parse(String text) {
        return new Position(Stream.of(text.split("&", -1))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .collect(toMap(pair -> decode(pair[0]), pair -> decode(pair[1]))));
    }

    /** The stored form, that of a URL's query. */
    String stored() {
        return new TreeMap<>(values)
                .entrySet().stream()
                        .map(pair -> encode(pair.getKey()) + "=" + encode(pair.getValue()))
                        .collect(joining("&"));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    private static String decode(String text) {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
    }
}
