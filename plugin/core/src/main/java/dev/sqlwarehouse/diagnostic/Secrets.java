package dev.sqlwarehouse.diagnostic;

import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds the values that must reach no log, error or generated file. */
public final class Secrets {
    private static final String MASK = "*****";
    private static final int SHORTEST_LINE = 8;
    private static final int SHORTEST_START = 3;
    private static final int SHORTEST_TOKEN = 20;
    private static final String CUT = "...";
    private static final Pattern URL_CREDENTIAL =
            Pattern.compile("(?i)//[^/:@]*:([^/]*)@|[?&;][\\w.]*(?:password|token|secret|credentials)\\w*=([^&;]*)");

    private static final Pattern SECRET_NAME = Pattern.compile("(?i).*(PASSWORD|SECRET|TOKEN)");
    private static final Pattern SWITCH = Pattern.compile("(?i)0|1|true|false|yes|no|on|off|none");
    private static final Pattern SECRET_PREFIX = Pattern.compile("WAREHOUSE_SECRET_|DBT_ENV_SECRET");
    // A password may hold a slash, but digits before one are a port.
    private static final Pattern LOGIN =
            Pattern.compile("(?<=://)(?:[^\\s/?#'\":]*:(?!\\d+[/?])[^\\s'\"]{1,500}|[^\\s/?#'\":]+)(?=@[\\w\\[.-])");

    // Longest first, so that a secret that contains another is masked whole.
    private final Set<String> values =
            new TreeSet<>(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    /** A template can read these, and so can put them into a name. */
    private final Set<String> readable = new HashSet<>();

    public synchronized void add(String secret) {
        if (!secret.isBlank()) {
            values.add(secret);
            // An error quotes single lines of SQL.
            secret.lines()
                    .map(String::strip)
                    .filter(line -> line.length() >= SHORTEST_LINE)
                    .forEach(values::add);
            escapedForms(secret).forEach(values::add);
            // An engine folds the case of a name that it quotes, and a message may fold white space.
            if (secret.length() >= SHORTEST_LINE) {
                values.addAll(List.of(
                        secret.toLowerCase(Locale.ROOT),
                        secret.toUpperCase(Locale.ROOT),
                        secret.strip().replaceAll("\\s+", " "),
                        URLEncoder.encode(secret, StandardCharsets.UTF_8),
                        URLEncoder.encode(secret, StandardCharsets.UTF_8).replace("+", "%20")));
            }
        }
    }

    /** Returns the secret as SQL, JSON, an engine's lists and a printed table spell it. */
    private static Stream<String> escapedForms(String secret) {
        return Stream.of(secret, secret.replace("\\", "\\\\"))
                .flatMap(text -> Stream.of(
                        text,
                        text.replace("'", "''"),
                        text.replace("'", "\\'"),
                        text.replace("\"", "\"\""),
                        text.replace("\"", "\\\"")))
                .flatMap(text -> Stream.of(text, text.replace("\n", "\\n").replace("\t", "\\t")))
                .flatMap(text -> Stream.of(text, text.replace("\r", "\\r"), text.replace("\r", "\\u000d")));
    }

    /**
     * Takes the secrets among the variables, and returns them all. A short one may well equal a user's data, so unless its name was
     * chosen to mark it, it counts only once it is looked up in the result.
     */
    public Map<String, String> watch(Map<String, String> environment) {
        environment.forEach((name, value) -> {
            if (value.length() >= SHORTEST_TOKEN || SECRET_PREFIX.matcher(name).lookingAt()) {
                addVariable(name, value, false);
            }
        });
        return new Variables(environment, Map.of(), (name, value) -> addVariable(name, value, true));
    }

    /** Takes the value of a var whose name marks it as a secret. */
    public void addVar(String name, String value) {
        if (SECRET_NAME.matcher(name).matches()) {
            addVariable(name, value, true);
        }
    }

    private synchronized void addVariable(String name, String value, boolean isRead) {
        if (SECRET_PREFIX.matcher(name).lookingAt()
                || (SECRET_NAME.matcher(name).matches()
                        && !SWITCH.matcher(value).matches())) {
            if (!values.contains(value)) {
                add(value);
            }
            if (value.length() >= SHORTEST_LINE) {
                readable.add(value);
            }
        }
        if (value.contains("://")) {
            LOGIN.matcher(value)
                    .results()
                    .map(MatchResult::group)
                    .filter(login -> login.contains(":"))
                    .map(login -> login.substring(login.indexOf(':') + 1))
                    .filter(password -> isRead || password.length() >= SHORTEST_TOKEN)
                    .forEach(this::add);
            if (isRead) {
                addCredentialsOf(value);
            }
        }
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
        String masked = text.contains("://") ? LOGIN.matcher(text).replaceAll(Secrets::maskLogin) : text;
        for (String value : values) {
            masked = masked.replace(value, MASK);
        }
        return masked.contains(CUT) ? maskCutOnes(masked) : masked;
    }

    /** A login without a password may be a token, unless it is as short as a name. */
    private static String maskLogin(MatchResult login) {
        int colon = login.group().indexOf(':');
        return Matcher.quoteReplacement(
                colon >= 0
                        ? login.group().substring(0, colon + 1) + MASK
                        : login.group().length() >= SHORTEST_TOKEN ? MASK : login.group());
    }

    // Engines and printers cut long text, and what is left of a secret then no longer equals it.
    private String maskCutOnes(String text) {
        var masked = new StringBuilder();
        int copied = 0;
        for (int cut = text.indexOf(CUT); cut >= 0; cut = text.indexOf(CUT, cut + 1)) {
            int longest = 0;
            for (String value : values) {
                for (int length = Math.min(value.length(), cut - copied); length > longest; length--) {
                    longest = text.regionMatches(cut - length, value, 0, length) ? length : longest;
                }
            }
            if (longest >= SHORTEST_START) {
                masked.append(text, copied, cut - longest).append(MASK);
                copied = cut;
            }
        }
        return masked.append(text, copied, text.length()).toString();
    }

    /** A name stays as it is where it merely contains a password, so that other tools can still find what it names. */
    public synchronized String maskName(String name) {
        return readable.stream().anyMatch(name::contains) ? mask(name) : name;
    }
}
