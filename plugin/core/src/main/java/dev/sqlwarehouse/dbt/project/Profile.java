package dev.sqlwarehouse.dbt.project;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.dbt.connection.Target;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Holds a target of {@code profiles.yml}. {@code fields} are its settings, rendered. */
public record Profile(String name, String target, Mapping fields) {
    private static final String FILE = "profiles.yml";
    private static final Set<String> HIDDEN = Set.of(
            "password",
            "pass",
            "jwt_token",
            "secrets",
            "attach",
            "settings",
            "config_options",
            "http_headers",
            "starburst_secret_key");

    /** Returns dbt's folder in the user's home. */
    public static Path userFolder(Map<String, String> environment) {
        return Target.home(environment).resolve(".dbt");
    }

    /** Reads the file from where dbt does: from {@code DBT_PROFILES_DIR}, else the first of the {@code folders} that has it, else {@code ~/.dbt}. */
    public static Mapping readFile(List<Path> folders, Map<String, String> environment) {
        String named = DbtFlags.underBothNames(environment).getOrDefault("DBT_PROFILES_DIR", "");
        List<Path> places = !named.isEmpty()
                ? List.of(folders.get(0).resolve(named))
                : Stream.concat(folders.stream(), Stream.of(userFolder(environment)))
                        .distinct()
                        .toList();
        return DbtYaml.read(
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
    }

    /** {@code all} is what the file holds. */
    public static Profile read(
            Mapping all, String name, Optional<String> wanted, Function<Value.Scalar, Value> render) {
        Mapping profile = all.get(name)
                .orElseThrow(() -> new WarehouseException(
                        Location.of(FILE),
                        "there is no profile named '" + name + "'",
                        Spelling.suggest(name, all.keys(), "add it")))
                .asMapping(name);
        String target = wanted.or(() -> DbtYaml.render(profile.filter("target"::equals), Set.of(), render)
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

    public String schema() {
        return type().equals("duckdb") ? fields.text("schema").orElse("main") : fields.requiredText("schema");
    }

    /** Returns the zone that it gives dbt's sessions. */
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

    /** Returns what templates may read of it as {@code target}. */
    public Mapping visible() {
        return fields.filter(key -> !HIDDEN.contains(key));
    }

    private String type() {
        return fields.requiredText("type");
    }

    @Override
    public String toString() {
        return name + "." + target;
    }
}
