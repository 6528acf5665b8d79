package dev.sqlwarehouse.project.pipe;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.value.Mapping;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says how to reach a bucket. What is empty comes from the standard environment variables and profile files. */
public record Bucket(
        String name,
        Optional<URI> endpoint,
        Optional<String> region,
        boolean pathStyle,
        Optional<String> profile,
        Optional<AccessKeys> keys) {
    private static final Pattern PATH = Pattern.compile("s3://([^/*?]+)/(.+)");

    public static final List<Key> KEYS = List.of(
            Key.text("endpoint", "The address of a store other than AWS"),
            Key.text("region", "The bucket's region"),
            Key.flag("path_style", "true puts the bucket in the path, and not in the host name"),
            Key.text("profile", "The profile in ~/.aws that holds the keys"),
            Key.text("access_key_id", "The key's id; take it from env_var()"),
            Key.text("secret_access_key", "The key's secret; take it from env_var()"),
            Key.text("session_token", "The token of a temporary key"));

    public record AccessKeys(String id, String secret, Optional<String> sessionToken) {
        @Override
        public String toString() {
            return "(hidden)";
        }
    }

    /** Returns the bucket that the mapping's {@code path} lies in, if any. The keys of a bucket are refused beside another path. */
    public static Optional<Bucket> ofPathIn(Mapping owner) {
        String path = owner.requiredText("path");
        Matcher s3 = PATH.matcher(path);
        if (s3.matches()) {
            return Optional.of(of(s3.group(1), owner));
        }
        if (path.contains("://")) {
            throw owner.invalid(
                    "path",
                    "write a path such as landing/*.csv, or s3://bucket/prefix/*.csv for any store that speaks S3");
        }
        KEYS.stream().map(Key::name).filter(key -> owner.get(key).isPresent()).forEach(key -> {
            throw new WarehouseException(
                    owner.locationOf(key), key + " applies only to a path that starts with s3://", "remove it");
        });
        return Optional.empty();
    }

    /** Returns a path in this bucket without the bucket's name. */
    public String keyOf(String path) {
        return path.substring(("s3://" + name + "/").length());
    }

    private static Bucket of(String name, Mapping files) {
        boolean explicit = Stream.of("access_key_id", "secret_access_key", "session_token")
                .anyMatch(key -> files.get(key).isPresent());
        return new Bucket(
                name,
                address(files, "endpoint"),
                files.text("region").filter(region -> !region.isBlank()),
                files.flag("path_style").orElse(false),
                files.text("profile"),
                explicit
                        ? Optional.of(new AccessKeys(
                                files.requiredText("access_key_id"),
                                files.requiredText("secret_access_key"),
                                files.text("session_token").filter(token -> !token.isBlank())))
                        : Optional.empty());
    }

    // The message leaves the value out, since a refused one may hold a password.
    private static Optional<URI> address(Mapping files, String key) {
        return files.text(key).map(text -> {
            var refusal = new WarehouseException(
                    files.locationOf(key),
                    "the " + key + " is not an http or https address without a login",
                    "write it as https://host or http://host:9000");
            try {
                var address = new URI(text);
                if (!text.matches("https?://.+") || address.getHost() == null || address.getUserInfo() != null) {
                    throw refusal;
                }
                return address;
            } catch (URISyntaxException malformed) {
                throw refusal;
            }
        });
    }
}
