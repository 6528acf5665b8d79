package dev.sqlwarehouse.project.pipe;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.stored.StoredText;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Describes a table in an application's database, which a pipe mirrors.
 *
 * @param table the parts of its name, without quotes
 * @param key empty for the primary key
 * @param places where each key is written
 */
public record DatabaseInput(
        Location location,
        DatabaseLogin login,
        List<String> table,
        List<String> key,
        Method method,
        Optional<Cursor> cursor,
        boolean keepsDeleted,
        Map<String, Location> places)
        implements PipeInput {
    static final Keys KEYS = Keys.of(
            "a pipe's database",
            Key.text("url", "Its JDBC URL").required(),
            Key.text("server_id", "The server in settings.xml that holds the login"),
            Key.text("user", "The login, which needs only to read the table"),
            Key.text("password", "Its password; take it from env_var()"),
            Key.text("table", "The table to mirror, as SCHEMA.TABLE").required(),
            Key.texts("key", "The columns that identify a row; the primary key by default"),
            Key.choice("method", Method.class, "How changes are found; compare by default"),
            Key.text("cursor", "For the method cursor: the column that each write sets"),
            Key.text("lookback", "For the method cursor: how long a write may take to commit; 10m by default"),
            Key.choice("deletes", Deletes.class, "ignore keeps the rows that the application deletes"));

    private static final String PART = "\"(?:[^\"]|\"\")+\"|`[^`]+`|[^.\"`\\s][^.\"`]*";
    private static final Duration USUAL_LOOKBACK = Duration.ofMinutes(10);

    /** Says how the rows that changed are found. */
    public enum Method {
        COMPARE,
        CURSOR,
        LOG
    }

    private enum Deletes {
        FOLLOW,
        IGNORE
    }

    /** A cursor that is a time looks back by {@code time}, and one that is a number by {@code steps}. */
    public record Cursor(String column, Duration time, Optional<Integer> steps) {}

    static DatabaseInput of(Mapping database) {
        KEYS.check(database);
        // The message leaves the value out, since it may hold a password.
        if (!database.requiredText("url").matches("jdbc:\\w+:(?![^?]*//[^?]*@).+")) {
            throw new WarehouseException(
                    database.locationOf("url"),
                    "the url is not a JDBC URL, or has a login before its host",
                    "write jdbc:postgresql://HOST:5432/DATABASE or jdbc:mariadb://HOST:3306/DATABASE, and set user and password");
        }
        Method method = database.choice("method", Method.class).orElse(Method.COMPARE);
        if (method == Method.LOG && !database.requiredText("url").startsWith("jdbc:postgresql:")) {
            throw database.invalid("method", "only PostgreSQL's log can be read; use cursor or compare");
        }
        return new DatabaseInput(
                database.location(),
                new DatabaseLogin(
                        database.locationOf("url"),
                        database.requiredText("url"),
                        database.text("server_id").filter(id -> !id.isBlank()),
                        database.text("user").orElse(""),
                        database.text("password").orElse("")),
                table(database),
                database.texts("key"),
                method,
                cursor(database, method),
                database.choice("deletes", Deletes.class).orElse(Deletes.FOLLOW) == Deletes.IGNORE,
                database.keys().stream().collect(toMap(name -> name, database::locationOf)));
    }

    private static List<String> table(Mapping database) {
        String name = database.requiredText("table").strip();
        if (!name.matches("(?:" + PART + ")(?:\\.(?:" + PART + "))?")) {
            throw database.invalid("table", "write TABLE or SCHEMA.TABLE");
        }
        return Pattern.compile(PART)
                .matcher(name)
                .results()
                .map(MatchResult::group)
                .map(part -> part.matches("(?s)[\"`].*")
                        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
                        : part)
                .toList();
    }

    private static Optional<Cursor> cursor(Mapping database, Method method) {
        if (method != Method.CURSOR) {
            Stream.of("cursor", "lookback")
                    .filter(name -> database.get(name).isPresent())
                    .forEach(name -> {
                        throw new WarehouseException(
                                database.locationOf(name),
                                name + " applies only to the method cursor",
                                "set method: cursor, or remove it");
                    });
            return Optional.empty();
        }
        boolean counted =
                database.text("lookback").filter(text -> text.matches("\\d+")).isPresent();
        return Optional.of(new Cursor(
                database.requiredText("cursor"),
                counted ? Duration.ZERO : database.duration("lookback").orElse(USUAL_LOOKBACK),
                counted ? database.count("lookback", 0) : Optional.empty()));
    }

    public Location locationOf(String name) {
        return places.getOrDefault(name, location);
    }

    public String tableName() {
        return String.join(".", table);
    }

    /** Returns what decides the mirror's rows, without the address and the login. It is part of stored fingerprints. */
    public String signature() {
        return StoredText.list(List.of(
                StoredText.list(table),
                StoredText.list(key),
                switch (method) {
                    case COMPARE -> "compare";
                    case CURSOR -> "cursor";
                    case LOG -> "log";
                },
                StoredText.optional(cursor.map(Cursor::column)),
                keepsDeleted ? "keeps deleted" : ""));
    }
}
