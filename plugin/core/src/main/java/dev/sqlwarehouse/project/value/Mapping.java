package dev.sqlwarehouse.project.value;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds keys with values, in the order written. The readers refuse a value of the wrong shape, and take null as absent. */
public record Mapping(Location location, Map<String, Entry> entries) implements Value {
    public static final String PERCENTAGE = "100(\\.0+)?|\\d{1,2}(\\.\\d+)?";
    public static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h|d)");

    /** Holds a value, and where its key stands. */
    public record Entry(Location location, Value value) {}

    public static Mapping empty(Location location) {
        return new Mapping(location, Map.of());
    }

    public Set<String> keys() {
        return entries.keySet();
    }

    public Location locationOf(String key) {
        Entry entry = entries.get(key);
        return entry == null ? location : entry.location();
    }

    public Optional<Value> get(String key) {
        return Optional.ofNullable(entries.get(key)).map(Entry::value).filter(value -> !(value instanceof Null));
    }

    public Optional<String> text(String key) {
        return get(key).map(value -> value.asText(key));
    }

    public String requiredText(String key) {
        return text(key).filter(text -> !text.isBlank()).orElseThrow(() -> missing(key));
    }

    public List<Value> list(String key) {
        return get(key).map(Value::asList).orElse(List.of());
    }

    public List<String> texts(String key) {
        return list(key).stream().map(item -> item.asText(key)).toList();
    }

    public Mapping mapping(String key) {
        return get(key).map(value -> value.asMapping(key)).orElseGet(() -> empty(location));
    }

    public List<Mapping> mappings(String key) {
        return list(key).stream().map(item -> item.asMapping(key)).toList();
    }

    public Map<String, String> textsByKey(String key) {
        Map<String, String> texts = new LinkedHashMap<>();
        mapping(key)
                .entries
                .forEach((name, entry) -> texts.put(name, entry.value().asText(name)));
        return texts;
    }

    public Optional<Boolean> flag(String key) {
        return text(key).map(text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes" -> true;
            case "false", "no" -> false;
            default -> throw invalid(key, "use true or false");
        });
    }

    /** Returns a whole number of at least {@code least}. */
    public Optional<Integer> count(String key, int least) {
        return text(key).map(text -> {
            if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
                throw invalid(
                        key,
                        "use a whole number of " + least + " or more"
                                + (text.matches("\\d{10,}") ? ", with at most nine digits" : ""));
            }
            return Integer.parseInt(text);
        });
    }

    public Optional<BigDecimal> percentage(String key) {
        return text(key).map(text -> {
            if (!text.matches(PERCENTAGE)) {
                throw invalid(key, "use a number from 0 to 100");
            }
            return new BigDecimal(text);
        });
    }

    public Optional<Duration> duration(String key) {
        return text(key).map(text -> {
            Matcher written = DURATION.matcher(text.equals("0") ? "0s" : text);
            if (!written.matches()) {
                throw invalid(key, "use a number with a unit: 500ms, 60s, 5m, 2h or 1d");
            }
            ChronoUnit unit = switch (written.group(2)) {
                case "ms" -> ChronoUnit.MILLIS;
                case "s" -> ChronoUnit.SECONDS;
                case "m" -> ChronoUnit.MINUTES;
                case "h" -> ChronoUnit.HOURS;
                default -> ChronoUnit.DAYS;
            };
            return Duration.of(Long.parseLong(written.group(1)), unit);
        });
    }

    /** Reads a date, or a date and time, in UTC unless it has an offset. */
    public Optional<Instant> instant(String key) {
        return text(key).map(text -> {
            try {
                String full = text.length() == 10 ? text + "T00:00" : text.replace(' ', 'T');
                return Instant.from(DateTimeFormatter.ISO_DATE_TIME
                                .withZone(ZoneOffset.UTC)
                                .parse(full))
                        .truncatedTo(ChronoUnit.MICROS);
            } catch (DateTimeException unreadable) {
                throw invalid(key, "use ISO-8601, such as 2024-01-31 or 2024-01-31T06:00:00Z");
            }
        });
    }

    /** Returns the constant whose {@code toString()} is the value, in any letter case. */
    public <E extends Enum<E>> Optional<E> choice(String key, Class<E> choices) {
        List<E> all = List.of(choices.getEnumConstants());
        return text(key)
                .map(text -> all.stream()
                        .filter(choice -> choice.toString().equalsIgnoreCase(text))
                        .findFirst()
                        .orElseThrow(() -> invalid(key, Spelling.suggest(text, words(choices), ""))));
    }

    public static <E extends Enum<E>> List<String> words(Class<E> choices) {
        return Stream.of(choices.getEnumConstants())
                .map(choice -> choice.toString().toLowerCase(Locale.ROOT))
                .toList();
    }

    /** Refuses all other keys at once. {@code owner} ends the phrase "unknown key 'x' in ...". */
    public Mapping allowOnly(String owner, Collection<String> valid) {
        var problems = new Problems();
        for (String key : keys()) {
            if (!valid.contains(key)) {
                problems.add(
                        locationOf(key),
                        "unknown key '" + key + "' in " + owner,
                        DbtKeys.advice(key)
                                .orElseGet(() -> Spelling.suggest(key, valid, "remove it, or keep it under 'meta'")));
            }
        }
        problems.throwIfAny();
        return this;
    }

    /** Returns these entries, with those of {@code other} in place of any that have the same key. */
    public Mapping overriddenBy(Mapping other) {
        Map<String, Entry> merged = new LinkedHashMap<>(entries);
        merged.putAll(other.entries);
        return new Mapping(other.entries.isEmpty() ? location : other.location, merged);
    }

    public Mapping with(String key, Value value) {
        Map<String, Entry> changed = new LinkedHashMap<>(entries);
        changed.put(key, new Entry(value.location(), value));
        return new Mapping(location, changed);
    }

    public Mapping filter(Predicate<String> keepKey) {
        Map<String, Entry> kept = new LinkedHashMap<>(entries);
        kept.keySet().removeIf(keepKey.negate());
        return new Mapping(location, kept);
    }

    public WarehouseException invalid(String key, String fix) {
        String written = get(key).map(Value::canonical).orElse("");
        return new WarehouseException(locationOf(key), "'" + written + "' is not a valid " + key, fix);
    }

    public WarehouseException missing(String key) {
        return new WarehouseException(location, "'" + key + "' is missing", "add it");
    }
}
