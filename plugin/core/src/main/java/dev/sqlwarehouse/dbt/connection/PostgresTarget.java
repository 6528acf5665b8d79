package dev.sqlwarehouse.dbt.connection;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.postgres.PostgresEngine;
import dev.sqlwarehouse.project.TemporaryFolder;
import dev.sqlwarehouse.project.value.Mapping;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/** Represents a target of dbt-postgres. That connects through libpq, whose variables and rules for TLS the JDBC driver does not have. */
record PostgresTarget(Mapping fields, Path directory, Map<String, String> environment, TemporaryFolder temporary) {
    static final List<String> KEYS = List.of(
            "search_path",
            "role",
            "sslmode",
            "sslcert",
            "sslkey",
            "sslrootcert",
            "connect_timeout",
            "keepalives_idle",
            "application_name",
            "autocommit");

    /** These variables are the driver's options under another name. */
    private static final Map<String, String> OPTIONS = Map.of(
            "PGCHANNELBINDING", "channelBinding",
            "PGREQUIREAUTH", "requireAuth",
            "PGSSLNEGOTIATION", "sslNegotiation",
            "PGGSSENCMODE", "gssEncMode",
            "PGKRBSRVNAME", "kerberosServerName");

    /** These are libpq's variables for a place or for TLS. Programs other than libpq have names that start with PG too. */
    private static final Pattern DECIDES_ACCESS = Pattern.compile("PG(SSL.*|HOSTADDR|SERVICE)");

    /** These have their effect here, or ask for no more than Java does anyway. */
    private static final Pattern UNDERSTOOD =
            Pattern.compile("(?s)PGSSL((MODE|CERT|KEY|ROOTCERT|NEGOTIATION|COMPRESSION|SNI)=.*|CERTMODE=(allow|disable)"
                    + "|MINPROTOCOLVERSION=TLSv1(\\.[12])?|MAXPROTOCOLVERSION=TLSv1\\.3)");

    private static final List<String> MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    Target target() {
        refuseWhatTheDriverLacks();
        // As with libpq, a socket is never encrypted.
        Map<String, String> options = new HashMap<>(socket().map(file -> Map.of(
                        "socketFactory", PostgresEngine.SOCKET_FACTORY, "socketFactoryArg", file, "sslmode", "disable"))
                .orElseGet(this::tls));
        OPTIONS.forEach((name, option) -> variable(name).ifPresent(value -> options.put(option, value)));
        variable("PGTARGETSESSIONATTRS").ifPresent(wanted -> options.put("targetServerType", serverType(wanted)));
        fields.text("search_path").ifPresent(path -> options.put("currentSchema", path));
        String startup = startupOptions();
        if (!startup.isEmpty()) {
            options.put("options", startup);
        }
        return new Target(
                Target.url(
                        "postgresql",
                        addresses(),
                        fields.text("dbname")
                                .or(() -> given("database", "PGDATABASE"))
                                .orElseThrow(() -> fields.missing("dbname")),
                        options),
                given("user", "PGUSER").orElse(""),
                Target.passwordIn(fields).or(() -> variable("PGPASSWORD")).orElse(""),
                List.of());
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    private Optional<String> given(String key, String variable) {
        return fields.text(key).or(() -> variable(variable));
    }

    private void refuseWhatTheDriverLacks() {
        new TreeMap<>(environment).forEach((name, value) -> {
            if (!value.isEmpty()
                    && DECIDES_ACCESS.matcher(name).matches()
                    && !UNDERSTOOD.matcher(name + "=" + value).matches()) {
                throw new WarehouseException(
                        "the variable " + name + " is not supported, and dbt's connection would follow it",
                        "unset it, or pass -Dwarehouse.url");
            }
        });
    }

    private String hosts() {
        return given("host", "PGHOST").orElseThrow(() -> fields.missing("host"));
    }

    private String port() {
        return given("port", "PGPORT").orElse("5432");
    }

    /** A host that is a path names the folder of the server's socket. */
    private Optional<String> socket() {
        return Optional.of(hosts())
                .filter(host -> host.matches("/[^,]*"))
                .map(folder -> folder + "/.s.PGSQL." + port());
    }

    private String addresses() {
        String hosts = socket().isPresent() ? "localhost" : hosts();
        if (hosts.matches("(.*,)?\\s*[/@].*")) {
            throw new WarehouseException(
                    fields.locationOf("host"),
                    "a socket is supported only as one folder, without other hosts",
                    "name that folder alone, or a host such as localhost");
        }
        String port = port();
        return Stream.of(hosts.split(",", -1))
                .map(host -> Target.address(host.strip(), port))
                .collect(joining(","));
    }

    private static String serverType(String wanted) {
        return switch (wanted) {
            case "any" -> "any";
            case "read-write", "primary" -> "primary";
            case "read-only", "standby" -> "secondary";
            case "prefer-standby" -> "preferSecondary";
            default ->
                throw new WarehouseException(
                        "'" + wanted + "' is not a valid PGTARGETSESSIONATTRS", "use any, primary or standby");
        };
    }

    /** dbt passes a search path as libpq's options, so it takes the place of all of PGOPTIONS. */
    private String startupOptions() {
        return Stream.of(
                        variable("PGOPTIONS")
                                .filter(all -> fields.get("search_path").isEmpty()),
                        variable("PGDATESTYLE").map(style -> setting("DateStyle", style)),
                        fields.text("role").map(role -> setting("role", asIdentifier(role.strip()))))
                .flatMap(Optional::stream)
                .collect(joining(" "));
    }

    private static String setting(String name, String value) {
        return "-c " + name + "=" + value.replaceAll("[\\\\\\s]", "\\\\$0");
    }

    /** dbt pastes the role into SET ROLE, which folds a name that has no quotes. */
    private static String asIdentifier(String role) {
        String quote = role.matches("([\"']).*\\1") ? role.substring(0, 1) : "";
        return quote.isEmpty()
                ? role.toLowerCase(Locale.ROOT)
                : role.substring(1, role.length() - 1).replace(quote + quote, quote);
    }

    private Map<String, String> tls() {
        Optional<String> root = given("sslrootcert", "PGSSLROOTCERT");
        boolean system = root.equals(Optional.of("system"));
        String mode = given("sslmode", "PGSSLMODE")
                .or(() -> variable("PGREQUIRESSL")
                        .filter(value -> value.startsWith("1"))
                        .map(value -> "require"))
                .orElse(system ? "verify-full" : "prefer");
        if (!MODES.contains(mode) || (system && !mode.equals("verify-full"))) {
            throw new WarehouseException(
                    fields.get("sslmode").isPresent() ? fields.locationOf("sslmode") : Location.of("PGSSLMODE"),
                    "'" + mode + "' is not a valid sslmode" + (system ? " with the system's root certificates" : ""),
                    system ? "use verify-full" : Spelling.suggest(mode, MODES, ""));
        }
        if (system) {
            return Map.of("sslmode", mode, "sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
        }
        Map<String, String> options = new HashMap<>();
        Optional<String> rootFile = file("sslrootcert", "PGSSLROOTCERT", "root.crt");
        // libpq checks the server's certificate whenever it has a root, and the driver only where the mode says so.
        options.put("sslmode", mode.equals("require") && rootFile.isPresent() ? "verify-ca" : mode);
        rootFile.ifPresent(path -> options.put("sslrootcert", path));
        if (rootFile.isPresent()
                && MODES.indexOf(mode) >= MODES.indexOf("require")
                && Files.exists(userFile("root.crl"))) {
            throw new WarehouseException(
                    "the list of revoked certificates in " + userFile("root.crl")
                            + " is not supported, and dbt's connection would follow it",
                    "remove it, or pass -Dwarehouse.url");
        }
        if (variable("PGSSLCERTMODE").equals(Optional.of("disable"))) {
            options.putAll(Map.of("sslcert", "", "sslkey", ""));
        } else {
            file("sslcert", "PGSSLCERT", "postgresql.crt").ifPresent(path -> options.put("sslcert", path));
            file("sslkey", "PGSSLKEY", "postgresql.key").ifPresent(path -> options.put("sslkey", readableKey(path)));
        }
        return options;
    }

    /** Returns the file that is named, or else libpq's usual one if that exists. */
    private Optional<String> file(String key, String variable, String usual) {
        return given(key, variable)
                .map(directory::resolve)
                .or(() -> Optional.of(userFile(usual)).filter(Files::exists))
                .map(Path::toString);
    }

    private Path userFile(String name) {
        return variable("APPDATA")
                .map(folder -> Path.of(folder, "postgresql"))
                .orElse(Target.home(environment).resolve(".postgresql"))
                .resolve(name);
    }

    /** The driver reads PKCS#8, which is a PKCS#1 key inside a header that says "RSA". */
    private String readableKey(String path) {
        try {
            Matcher rsa = Pattern.compile("-----BEGIN RSA PRIVATE KEY-----([\\w+/=\\s]+)-----END")
                    .matcher(Files.readString(Path.of(path), StandardCharsets.ISO_8859_1));
            if (!rsa.find()) {
                return path;
            }
            byte[] key = Base64.getMimeDecoder().decode(rsa.group(1));
            byte[] header = HexFormat.of()
                    .parseHex("3082%04x020100300d06092a864886f70d01010105000482%04x"
                            .formatted(key.length + 22, key.length));
            return temporary.write("client.pk8", ArrayUtils.addAll(header, key)).toString();
        } catch (IOException | IllegalArgumentException unreadable) {
            // The driver reports it, if the server asks for a certificate at all.
            return path;
        }
    }
}
