package dev.sqlwarehouse.dbt.project;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A target of {@code profiles.yml}. {@code fields} are its settings, rendered. */
public record Profile(String name, String target, Mapping fields) {
    private static final String FILE = "profiles.yml";
    private static final Set<String> SECRET = Set.of("password", "pass", "jwt_token");
    private static final Set<String> COMMON =
            Set.of("type", "schema", "threads", "host", "port", "user", "password", "pass", "database", "dbname");
    private static final Set<String> PASSED_OVER = Set.of(
            "retries",
            "keepalives_idle",
            "connect_timeout",
            "application_name",
            "prepared_statements_enabled",
            "keep_open",
            "disable_transactions",
            "extensions");

    /** Looks where dbt does: in {@code DBT_PROFILES_DIR}, beside the project, then in {@code ~/.dbt}. */
    public static Profile read(
            List<Path> folders,
            Map<String, String> environment,
            String name,
            Optional<String> wanted,
            Function<Value.Scalar, Value> render) {
        String named = environment.get("DBT_PROFILES_DIR");
        List<Path> places = named != null
                ? List.of(folders.get(0).resolve(named))
                : Stream.concat(
                                folders.stream(),
                                Stream.of(Path.of(
                                        environment.getOrDefault("HOME", System.getProperty("user.home")), ".dbt")))
                        .distinct()
                        .toList();
        Mapping all = DbtYaml.read(
                places.stream()
                        .map(folder -> folder.resolve(FILE))
                        .filter(Files::isRegularFile)
                        .findFirst()
                        .orElseThrow(() -> new WarehouseException(
                                "there is no " + FILE + " in "
                                        + places.stream()
                                                .map(Path::toAbsolutePath)
                                                .map(Path::toString)
                                                .collect(joining(" or ")),
                                "add one, set DBT_PROFILES_DIR, or pass -Dwarehouse.url")),
                FILE);
        Mapping profile = all.get(name)
                .orElseThrow(() -> new WarehouseException(
                        Location.of(FILE),
                        "there is no profile named '" + name + "'",
                        Spelling.suggest(name, all.keys(), "add it")))
                .asMapping(name);
        String target = wanted.or(() -> Optional.ofNullable(environment.get("DBT_TARGET")))
                .or(() -> DbtYaml.render(profile.filter("target"::equals), Set.of(), render)
                        .text("target"))
                .orElse("default");
        Mapping outputs = profile.mapping("outputs");
        if (outputs.get(target).isEmpty()) {
            throw new WarehouseException(
                    profile.locationOf("outputs"),
                    "the profile '" + name + "' has no target named '" + target + "'",
                    Spelling.suggest(target, outputs.keys(), "set warehouse.target"));
        }
        return new Profile(
                name, target, DbtYaml.render(outputs.mapping(target), Set.of(), text -> hidingSecrets(text, render)));
    }

    // A password may hold {{ or {%, and the message would then show a part of it.
    private static Value hidingSecrets(Value.Scalar text, Function<Value.Scalar, Value> render) {
        try {
            return render.apply(text);
        } catch (WarehouseException failure) {
            throw text.text().matches("(?s).*\\b(env_)?var\\s*\\(.*")
                    ? failure
                    : new WarehouseException(
                            text.location(),
                            "this value is not valid Jinja",
                            "put it between {% raw %} and {% endraw %}, or read it with env_var");
        }
    }

    public String password() {
        return fields.text("password").or(() -> fields.text("pass")).orElse("");
    }

    public String user() {
        return fields.text("user").orElse("");
    }

    public String schema() {
        return type().equals("duckdb") ? fields.text("schema").orElse("main") : fields.requiredText("schema");
    }

    /** The zone that it gives dbt's sessions. */
    public Optional<String> timeZone() {
        return Stream.of(fields, fields.mapping("settings"), fields.mapping("config_options"))
                .flatMap(part -> part.keys().stream()
                        .filter("timezone"::equalsIgnoreCase)
                        .flatMap(key -> part.text(key).stream()))
                .findFirst();
    }

    public String threads() {
        return fields.text("threads").orElse("1");
    }

    /** What templates may read of it as {@code target}. */
    public Mapping visible() {
        return fields.filter(key -> !SECRET.contains(key) && !key.equals("secrets") && !key.equals("settings"));
    }

    private String type() {
        return fields.requiredText("type");
    }

    /** The JDBC URL. A DuckDB path starts at {@code directory}. */
    public String url(Path directory, Notes notes) {
        return switch (type()) {
            case "duckdb" -> duckDb(directory, used(notes, "path", "settings", "config_options"));
            case "postgres" ->
                postgres(used(notes, "search_path", "role", "sslmode", "sslcert", "sslkey", "sslrootcert"));
            case "trino" ->
                trino(used(notes, "catalog", "method", "http_scheme", "jwt_token", "session_properties", "roles"));
            default -> throw fields.invalid("type", "use duckdb, postgres or trino");
        };
    }

    private Mapping used(Notes notes, String... own) {
        return notes.keep(
                fields,
                "the profile",
                Stream.concat(COMMON.stream(), Stream.of(own)).toList(),
                PASSED_OVER);
    }

    private static String duckDb(Path directory, Mapping fields) {
        String path = fields.text("path").orElse(":memory:");
        if (path.matches(":memory:|(md|motherduck|s3|ducklake):.*")) {
            throw new WarehouseException(
                    fields.locationOf("path"), "DuckDB is supported only in a local file", "set path: NAME.duckdb");
        }
        return "jdbc:duckdb:" + directory.toAbsolutePath().resolve(path)
                + Stream.of("config_options", "settings")
                        .flatMap(key -> fields.textsByKey(key).entrySet().stream())
                        .filter(setting -> !setting.getKey().equalsIgnoreCase("timezone"))
                        .map(setting -> ";" + setting.getKey() + "=" + setting.getValue())
                        .collect(joining());
    }

    private static String postgres(Mapping fields) {
        Map<String, String> options = new TreeMap<>();
        Stream.of("sslmode", "sslcert", "sslkey", "sslrootcert")
                .forEach(key -> fields.text(key).ifPresent(value -> options.put(key, value)));
        fields.text("search_path").ifPresent(path -> options.put("currentSchema", path));
        fields.text("role").ifPresent(role -> options.put("options", "-c role=" + role.replace(" ", "\\ ")));
        return server(
                "postgresql",
                fields,
                "5432",
                fields.text("dbname").orElseGet(() -> fields.requiredText("database")),
                options);
    }

    private static String trino(Mapping fields) {
        String method = fields.text("method").orElse("none");
        if (!Set.of("none", "ldap", "jwt").contains(method)) {
            throw fields.invalid("method", "use none, ldap or jwt, or pass -Dwarehouse.url");
        }
        Map<String, String> options = new TreeMap<>();
        if (fields.text("http_scheme").map("https"::equals).orElse(!method.equals("none"))) {
            options.put("SSL", "true");
        }
        fields.text("jwt_token").ifPresent(token -> options.put("accessToken", token));
        Map.of("session_properties", "sessionProperties", "roles", "roles")
                .forEach((key, option) -> fields.get(key)
                        .ifPresent(unused -> options.put(
                                option,
                                fields.textsByKey(key).entrySet().stream()
                                        .map(pair -> pair.getKey() + ":" + pair.getValue())
                                        .collect(joining(";")))));
        return server(
                "trino",
                fields,
                "8080",
                fields.text("catalog").orElseGet(() -> fields.requiredText("database")),
                options);
    }

    private static String server(
            String scheme, Mapping fields, String port, String database, Map<String, String> options) {
        return "jdbc:" + scheme + "://" + fields.requiredText("host") + ":"
                + fields.text("port").orElse(port) + "/" + URLEncoder.encode(database, StandardCharsets.UTF_8)
                + (options.isEmpty()
                        ? ""
                        : options.entrySet().stream()
                                .map(option -> option.getKey() + "="
                                        + URLEncoder.encode(option.getValue(), StandardCharsets.UTF_8))
                                .collect(joining("&", "?", "")));
    }

    @Override
    public String toString() {
        return name + "." + target;
    }
}
