package dev.sqlwarehouse.dbt.connection;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Represents a target of dbt-trino. */
record TrinoTarget(Mapping fields, Path directory, Map<String, String> environment) {
    static final List<String> KEYS = List.of(
            "catalog",
            "method",
            "http_scheme",
            "jwt_token",
            "session_properties",
            "roles",
            "cert",
            "impersonation_user",
            "client_tags",
            "http_headers",
            "prepared_statements_enabled",
            "suppress_cert_warning",
            "starburst_url",
            "starburst_client_id",
            "starburst_secret_key",
            "starburst_metadata_failure_strategy",
            "starburst_max_column_batch_size");

    Target target() {
        String method = fields.text("method").orElse("none");
        if (!Set.of("none", "ldap", "jwt").contains(method)) {
            throw fields.invalid("method", "use none, ldap or jwt, or pass -Dwarehouse.url");
        }
        Map<String, String> options = new HashMap<>();
        if (!method.equals("none")
                || fields.text("http_scheme").filter("https"::equalsIgnoreCase).isPresent()) {
            options.put("SSL", "true");
            options.putAll(trust());
        }
        if (method.equals("jwt")) {
            options.put("accessToken", fields.requiredText("jwt_token"));
        }
        fields.text("impersonation_user").ifPresent(user -> {
            if (!method.equals("ldap")) {
                throw new WarehouseException(
                        fields.locationOf("impersonation_user"),
                        "impersonation_user needs the method ldap",
                        "set that, or remove it");
            }
            options.put("sessionUser", user);
        });
        Map.of("session_properties", "sessionProperties", "roles", "roles", "http_headers", "extraHeaders")
                .forEach((key, option) -> fields.get(key).ifPresent(given -> options.put(option, pairs(key))));
        fields.get("client_tags")
                .ifPresent(given -> options.put("clientTags", String.join(",", fields.texts("client_tags"))));
        return new Target(
                Target.url(
                        "trino",
                        Target.address(
                                fields.requiredText("host"), fields.text("port").orElse("8080")),
                        fields.text("catalog").orElseGet(() -> fields.requiredText("database")),
                        options),
                fields.text("user").orElse(""),
                method.equals("ldap") ? Target.passwordIn(fields).orElse("") : "",
                secrets());
    }

    /** The certificate is checked unless the profile says not to, although dbt checks it only when it is told to. */
    private Map<String, String> trust() {
        String cert = fields.text("cert").orElse("true");
        if (cert.equalsIgnoreCase("false")) {
            return Map.of("SSLVerification", "NONE");
        }
        Stream<String> bundles = cert.equalsIgnoreCase("true")
                ? Stream.of("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE").map(name -> environment.getOrDefault(name, ""))
                : Stream.of(cert);
        return bundles.filter(path -> !path.isEmpty())
                .findFirst()
                .map(path -> Map.of("SSLTrustStorePath", directory.resolve(path).toString()))
                .orElse(Map.of());
    }

    private String pairs(String key) {
        Mapping pairs = fields.mapping(key);
        return pairs.keys().stream()
                .map(name -> {
                    String pair = name + ":" + pairs.requiredText(name);
                    if (pair.contains(";")) {
                        throw new WarehouseException(
                                pairs.locationOf(name),
                                "'" + name + "' has a ';', which Trino's driver takes for its end",
                                "remove it");
                    }
                    return pair;
                })
                .collect(joining(";"));
    }

    private List<String> secrets() {
        return Stream.concat(
                        Stream.of("jwt_token", "password", "pass").flatMap(key -> fields.text(key).stream()),
                        fields.textsByKey("http_headers").entrySet().stream()
                                .filter(header -> Target.namesSecret(header.getKey()))
                                .map(Map.Entry::getValue))
                .flatMap(secret -> Stream.of(secret, Target.encoded(secret)))
                .toList();
    }
}
