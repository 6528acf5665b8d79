package dev.sqlwarehouse.dbt.connection;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.project.TemporaryFolder;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Holds the connection that a profile's target describes. {@code secrets} are those of its values, beside the password, that
 * must be masked.
 */
public record Target(String url, String user, String password, List<String> secrets) {
    private static final List<String> COMMON = List.of(
            "type",
            "schema",
            "threads",
            "host",
            "port",
            "user",
            "password",
            "pass",
            "database",
            "dbname",
            "timezone",
            "retries");

    /** A relative path starts at {@code directory}. A key is refused unless it has its effect, or is known to be harmless. */
    public static Target of(
            Mapping fields, Path directory, Map<String, String> environment, TemporaryFolder temporary) {
        return switch (fields.requiredText("type")) {
            case "duckdb" -> DuckDbTarget.of(checked(fields, DuckDbTarget.KEYS), directory, temporary);
            case "postgres" ->
                new PostgresTarget(checked(fields, PostgresTarget.KEYS), directory, environment, temporary).target();
            case "trino" -> new TrinoTarget(checked(fields, TrinoTarget.KEYS), directory, environment).target();
            default -> throw fields.invalid("type", "use duckdb, postgres or trino");
        };
    }

    public static Path home(Map<String, String> environment) {
        return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    }

    /** Returns the fields that have a value, since a profile often leaves one empty through a variable. */
    private static Mapping checked(Mapping fields, List<String> own) {
        Mapping given = fields.filter(
                key -> fields.get(key).filter(value -> !isEmpty(value)).isPresent());
        List<String> known = Stream.concat(COMMON.stream(), own.stream()).toList();
        var problems = new Problems();
        given.keys().stream()
                .filter(key -> !known.contains(key))
                .forEach(key -> problems.add(
                        given.locationOf(key),
                        "the key '" + key + "' in the profile is not supported",
                        Spelling.nearest(key, known)
                                .map(near -> "did you mean '" + near + "'?")
                                .orElse("use a target without it, or pass -Dwarehouse.url")));
        problems.throwIfAny();
        return given;
    }

    private static boolean isEmpty(Value value) {
        return value instanceof Mapping mapping
                ? mapping.keys().isEmpty()
                : value instanceof Value.Scalar text
                        ? text.text().isEmpty()
                        : value.asList().isEmpty();
    }

    static Optional<String> passwordIn(Mapping fields) {
        return fields.text("password").or(() -> fields.text("pass"));
    }

    static String address(String host, String port) {
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
    }

    static String url(String scheme, String address, String database, Map<String, String> options) {
        return "jdbc:" + scheme + "://" + address + "/" + encoded(database)
                + new TreeMap<>(options)
                        .entrySet().stream()
                                .map(option -> "&" + option.getKey() + "=" + encoded(option.getValue()))
                                .collect(joining())
                                .replaceFirst("^&", "?");
    }

    /** Returns the value as it stands in the URL. */
    public static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    /** Returns whether a setting's or a header's name says that its value is a secret. */
    static boolean namesSecret(String name) {
        return name.matches("(?i).*(auth|cookie|credential|key|password|secret|token|connection_string).*");
    }

    @Override
    public String toString() {
        return user;
    }
}
