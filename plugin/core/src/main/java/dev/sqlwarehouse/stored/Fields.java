package dev.sqlwarehouse.stored;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Holds the stored form of a position: named texts, spelled as a URL's query. Only codecs use it. They write an absent value as
 * an empty text, and read an empty text as absent.
 */
public final class Fields {
    private final SortedMap<String, String> values;

    public Fields() {
        this(Map.of());
    }

    public Fields(Map<String, String> values) {
        this.values = new TreeMap<>(values);
    }

    /** Returns the fields that give each of these names the same value, which is how a set is stored. */
    public static Fields ofNames(Set<String> names, String value) {
        return new Fields(names.stream().collect(toMap(name -> name, name -> value)));
    }

    public static Fields parse(String text) {
        return new Fields(Stream.of(text.split("&", -1))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .collect(toMap(pair -> decode(pair[0]), pair -> decode(pair[1]))));
    }

    public Map<String, String> all() {
        return Collections.unmodifiableMap(values);
    }

    /** Returns the fields whose names start with the prefix, under the rest of their names. */
    public Map<String, String> under(String prefix) {
        return values.keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .collect(toMap(name -> name.substring(prefix.length()), this::text));
    }

    public String text(String name) {
        return values.getOrDefault(name, "");
    }

    public Optional<String> optional(String name) {
        return Optional.of(text(name)).filter(text -> !text.isEmpty());
    }

    public long number(String name) {
        return optional(name).map(Long::parseLong).orElse(0L);
    }

    public boolean flag(String name) {
        return optional(name).isPresent();
    }

    public Fields nested(String name) {
        return parse(text(name));
    }

    public Fields put(String name, String text) {
        values.put(name, text);
        return this;
    }

    public Fields put(String name, long number) {
        return put(name, Long.toString(number));
    }

    public Fields put(String name, boolean flag) {
        return put(name, flag ? "true" : "");
    }

    public Fields put(String name, Fields nested) {
        return put(name, nested.stored());
    }

    public Fields putIfPresent(String name, Optional<String> text) {
        return text.map(present -> put(name, present)).orElse(this);
    }

    public Fields putIfTrue(String name, boolean flag) {
        return flag ? put(name, true) : this;
    }

    public String stored() {
        return values.entrySet().stream()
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
