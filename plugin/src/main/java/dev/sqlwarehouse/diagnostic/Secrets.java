package dev.sqlwarehouse.diagnostic;

import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values that must reach no log, error or generated file. */
public final class Secrets {
    private static final String MASK = "*****";
    private static final int SHORTEST_LINE = 8;
    private static final Pattern URL_CREDENTIAL =
            Pattern.compile("(?i)//[^/:@]*:([^/]*)@|[?&;][\\w.]*(?:password|token|secret|credentials)\\w*=([^&;]*)");

    // Longest first, so that a secret that contains another is masked whole.
    private final Set<String> values =
            new TreeSet<>(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    public synchronized void add(String secret) {
        if (!secret.isBlank()) {
            values.add(secret);
            // An error quotes single lines of SQL.
            secret.lines()
                    .map(String::strip)
                    .filter(line -> line.length() >= SHORTEST_LINE)
                    .forEach(values::add);
            values.add(secret.replace("'", "''"));
            values.add(secret.replace("\"", "\"\""));
        }
    }

    public void addFrom(Map<String, String> environment) {
        environment.forEach((name, value) -> {
            if (name.startsWith("WAREHOUSE_SECRET_")) {
                add(value);
            }
        });
    }

    public void addCredentialsOf(String url) {
        Matcher credential = URL_CREDENTIAL.matcher(url);
        while (credential.find()) {
            String written = requireNonNullElse(credential.group(1), credential.group(2));
            add(written);
            add(URLDecoder.decode(written.replaceAll("%(?![0-9a-fA-F]{2})", "%25"), StandardCharsets.UTF_8));
        }
    }

    public synchronized String mask(String text) {
        String masked = text;
        for (String value : values) {
            masked = masked.replace(value, MASK);
        }
        return masked;
    }

    public Log masking(Log log) {
        return (level, message) -> log.write(level, mask(message));
    }
}
