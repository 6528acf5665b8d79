package dev.sqlwarehouse.app;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.materialize.RunOptions;
import dev.sqlwarehouse.project.Mapping;
import dev.sqlwarehouse.project.Value;
import dev.sqlwarehouse.report.RowFormat;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The settings of one goal. The command line beats the pom, and the pom beats the defaults. */
public final class Settings {
    private static final String VAR = "var.";

    private final Mapping values;
    private final Mapping vars;
    private final Set<Setting> onCommandLine = EnumSet.noneOf(Setting.class);
    private final Set<Setting> chosen = EnumSet.noneOf(Setting.class);

    /** Both maps are keyed by property name. */
    public Settings(Map<String, String> commandLine, Map<String, String> pom) {
        SettingSlips.refuse(commandLine, pom);
        Mapping resolved = Mapping.empty(Location.NONE);
        for (Setting setting : Setting.values()) {
            String given = commandLine.getOrDefault(setting.property(), commandLine.get(setting.flag()));
            if (given != null) {
                onCommandLine.add(setting);
            }
            String written = requireNonNullElse(given, pom.getOrDefault(setting.property(), ""));
            String value = setting == Setting.PASSWORD ? written : written.strip();
            if (!value.isEmpty()) {
                chosen.add(setting);
            }
            value = value.isEmpty() ? setting.defaultValue() : value;
            resolved = value.isEmpty()
                    ? resolved
                    : resolved.with(setting.flag(), Value.Scalar.ofText(Location.NONE, value));
        }
        values = resolved;
        vars = varsIn(pom, Setting.PREFIX + VAR)
                .overriddenBy(varsIn(commandLine, VAR))
                .overriddenBy(varsIn(commandLine, Setting.PREFIX + VAR));
    }

    private static Mapping varsIn(Map<String, String> properties, String prefix) {
        Map<String, Mapping.Entry> vars = new TreeMap<>();
        properties.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                vars.put(
                        name.substring(prefix.length()),
                        new Mapping.Entry(Location.NONE, Value.Scalar.inferred(Location.NONE, value)));
            }
        });
        return new Mapping(Location.NONE, vars);
    }

    /** Empty where it is not set and has no default. */
    public String text(Setting setting) {
        return values.text(setting.flag()).orElse("");
    }

    public boolean flag(Setting setting) {
        return values.flag(setting.flag()).orElse(false);
    }

    public boolean isOnCommandLine(Setting setting) {
        return onCommandLine.contains(setting);
    }

    Mapping vars() {
        return vars;
    }

    int threads() {
        return values.count(Setting.THREADS.flag(), 1).orElseThrow();
    }

    Duration duration(Setting setting) {
        return values.duration(setting.flag()).orElseThrow();
    }

    /** Where no format is chosen, the output file's extension chooses it. */
    RowFormat format() {
        for (RowFormat format : RowFormat.values()) {
            if (!chosen.contains(Setting.FORMAT)
                    && text(Setting.OUTPUT).toUpperCase(Locale.ROOT).endsWith("." + format)) {
                return format;
            }
        }
        return values.choice(Setting.FORMAT.flag(), RowFormat.class).orElseThrow();
    }

    /** Empty where it is not set; {@link Integer#MAX_VALUE} for all. */
    Optional<Integer> limit() {
        return text(Setting.LIMIT).equals("-1")
                ? Optional.of(Integer.MAX_VALUE)
                : values.count(Setting.LIMIT.flag(), 0);
    }

    /** Reads a date, or a date and time with or without an offset. */
    Optional<Instant> instant(Setting setting) {
        return values.text(setting.flag()).map(text -> {
            try {
                String full = text.length() == 10 ? text + "T00:00" : text.replace(' ', 'T');
                return Instant.from(DateTimeFormatter.ISO_DATE_TIME
                                .withZone(ZoneOffset.UTC)
                                .parse(full))
                        .truncatedTo(ChronoUnit.MICROS);
            } catch (DateTimeException unreadable) {
                throw values.invalid(setting.flag(), "use ISO-8601, such as 2024-01-31 or 2024-01-31T06:00:00Z");
            }
        });
    }

    RunOptions runOptions(Instant now) {
        Optional<Instant> asOf = instant(Setting.AS_OF);
        if (asOf.filter(instant -> instant.isAfter(now)).isPresent()) {
            throw new WarehouseException(
                    "asOf (" + asOf.get() + ") is in the future",
                    "pass an instant up to now; one without an offset is UTC");
        }
        return new RunOptions(asOf.orElse(now), asOf.isPresent(), now, flag(Setting.FULL_REFRESH));
    }
}
