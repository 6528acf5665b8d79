package dev.sqlwarehouse.app.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.YamlReader;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.report.change.ReportFormat;
import dev.sqlwarehouse.report.rows.RowFormat;
import dev.sqlwarehouse.sql.FileFormat;
import dev.sqlwarehouse.sql.TimeZones;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Holds the settings of one goal. The command line beats the pom, and the pom beats the defaults. */
public final class Settings {
    public static final String DBT_PROJECT = "dbt_project.yml";
    /** This property holds vars as a YAML mapping, which those that are given singly beat. */
    public static final String VARS = "vars in YAML";

    public static final String ARGUMENTS = "args in YAML";

    private static final String VAR = "var.";
    private static final String ARGUMENT = "arg.";

    private final Map<String, String> commandLine;
    private final Map<String, String> pom;
    private final Mapping values;
    private final Mapping vars;
    private final Set<Setting> onCommandLine = EnumSet.noneOf(Setting.class);
    private final Set<Setting> chosen = EnumSet.noneOf(Setting.class);

    /** Both maps are keyed by property name. */
    public Settings(Map<String, String> commandLine, Map<String, String> pom) {
        SettingTypos.refuse(commandLine, pom);
        this.commandLine = commandLine;
        this.pom = pom;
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
        vars = family(VAR, VARS);
    }

    private Mapping family(String prefix, String inYaml) {
        return varsIn(pom, Setting.PREFIX + prefix)
                .overriddenBy(
                        commandLine.getOrDefault(inYaml, "").isBlank()
                                ? Mapping.empty(Location.NONE)
                                : YamlReader.readLikePyYaml(
                                                new TextFile(inYaml, requireNonNull(commandLine.get(inYaml))))
                                        .asMapping(inYaml))
                .overriddenBy(varsIn(commandLine, prefix))
                .overriddenBy(varsIn(commandLine, Setting.PREFIX + prefix));
    }

    /** Returns the arguments of the macro to call. */
    public Mapping arguments() {
        return family(ARGUMENT, ARGUMENTS);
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

    /** The result is empty where it is not set and has no default. */
    public String text(Setting setting) {
        return values.text(setting.flag()).orElse("");
    }

    /** The result is empty where the setting's text is. */
    public Optional<String> given(Setting setting) {
        return Optional.of(text(setting)).filter(text -> !text.isEmpty());
    }

    public boolean flag(Setting setting) {
        return values.flag(setting.flag()).orElse(false);
    }

    /** Returns whether anything but its default gives it. */
    public boolean isChosen(Setting setting) {
        return chosen.contains(setting);
    }

    /** Returns the project's folder. Unless one is named, a dbt project beside the pom stands in for a missing one. */
    public Path directoryIn(Path base) {
        Path directory = base.resolve(text(Setting.DIRECTORY));
        return !isChosen(Setting.DIRECTORY)
                        && !Files.isDirectory(directory)
                        && Files.isRegularFile(base.resolve(DBT_PROJECT))
                ? base
                : directory;
    }

    /** Returns these settings with other values in place of the defaults. */
    public Settings over(Map<Setting, String> defaults) {
        Map<String, String> all = new HashMap<>(pom);
        defaults.forEach((setting, value) -> {
            if (!isChosen(setting)) {
                all.put(setting.property(), value);
            }
        });
        return new Settings(commandLine, all);
    }

    public boolean isOnCommandLine(Setting setting) {
        return onCommandLine.contains(setting);
    }

    public Mapping vars() {
        return vars;
    }

    public int threads() {
        return values.count(Setting.THREADS.flag(), 1).orElseThrow();
    }

    public int largeFile() {
        return values.count(Setting.LARGE_FILE.flag(), 1).orElseThrow();
    }

    private int largeInput() {
        return values.count(Setting.LARGE_INPUT.flag(), 1).orElseThrow();
    }

    public Duration duration(Setting setting) {
        return values.duration(setting.flag()).orElseThrow();
    }

    public Optional<URI> stagingLocation() {
        String address = text(Setting.STAGING_LOCATION);
        if (!address.isEmpty() && !address.matches("s3://[\\w.-]+(/[\\w.=/-]*)?")) {
            throw values.invalid(
                    Setting.STAGING_LOCATION.flag(),
                    "write s3://bucket/prefix, with letters, digits and . _ - = in its names");
        }
        return address.isEmpty() ? Optional.empty() : Optional.of(URI.create(address));
    }

    public Duration leaseTerm() {
        Duration term = duration(Setting.LEASE_TERM);
        if (term.toSeconds() < 1) {
            throw values.invalid(Setting.LEASE_TERM.flag(), "use 1s or more");
        }
        return term;
    }

    /** Where no format is chosen, the output file's extension chooses it. */
    public RowFormat format() {
        String output = text(Setting.OUTPUT);
        Optional<RowFormat> named = FileFormat.ofName(output).map(RowFormat::of);
        RowFormat format = values.choice(Setting.FORMAT.flag(), RowFormat.class).orElseThrow();
        if (isChosen(Setting.FORMAT)
                ? named.filter(other -> (other == RowFormat.PARQUET) != (format == RowFormat.PARQUET))
                        .isPresent()
                : named.isEmpty() && !output.matches("(?is)|.*\\.txt")) {
            throw values.invalid(
                    Setting.OUTPUT.flag(),
                    "end it in .txt, " + FileFormat.ENDINGS
                            + ", and give no other format; any other ending needs -Dformat");
        }
        return isChosen(Setting.FORMAT) ? format : named.orElse(format);
    }

    public ReportFormat reportFormat() {
        String output = text(Setting.OUTPUT).toLowerCase(Locale.ROOT);
        if (!chosen.contains(Setting.FORMAT) && (output.endsWith(".md") || output.endsWith(".json"))) {
            return output.endsWith(".md") ? ReportFormat.MARKDOWN : ReportFormat.JSON;
        }
        return values.choice(Setting.FORMAT.flag(), ReportFormat.class).orElseThrow();
    }

    public Optional<Instant> instant(Setting setting) {
        return values.instant(setting.flag());
    }

    /** Returns the row limit if one is set, which is {@link Integer#MAX_VALUE} for all rows. */
    public Optional<Integer> limit() {
        return text(Setting.LIMIT).equals("-1")
                ? Optional.of(Integer.MAX_VALUE)
                : values.count(Setting.LIMIT.flag(), 0);
    }

    /** Returns the number of cycles, or 0 for no end. */
    public int cycles() {
        return values.count(Setting.CYCLES.flag(), 0).orElseThrow();
    }

    /** Returns these settings with more flags, wherever the command line does not already have them. */
    public Settings defaultingTo(Map<String, String> flags) {
        Map<String, String> all = new HashMap<>(flags);
        all.putAll(commandLine);
        return new Settings(all, pom);
    }

    /** Returns the flags that decide what a node builds, by their short names. */
    public Map<String, String> repeatable() {
        Map<String, String> flags = new HashMap<>();
        Stream.of(
                        Setting.FULL_REFRESH,
                        Setting.ADOPT,
                        Setting.AS_OF,
                        Setting.EVENT_TIME_START,
                        Setting.EVENT_TIME_END,
                        Setting.STATE,
                        Setting.DEFER)
                .filter(onCommandLine::contains)
                .forEach(setting -> flags.put(setting.flag(), text(setting)));
        commandLine.forEach((name, value) -> {
            if (name.startsWith(VAR) || name.startsWith(Setting.PREFIX + VAR)) {
                flags.put(name.substring(name.indexOf(VAR)), value);
            } else if (name.equals(VARS)) {
                flags.put(name, value);
            }
        });
        return flags;
    }

    /** The result is empty where it is left at its default. */
    public Optional<ZoneId> timeZone() {
        String name = text(Setting.TIME_ZONE);
        return !isChosen(Setting.TIME_ZONE)
                ? Optional.empty()
                : Optional.of(TimeZones.named(name)
                        .orElseThrow(() -> new WarehouseException(
                                Setting.TIME_ZONE.property() + " names no time zone: " + name,
                                TimeZones.advice(name))));
    }

    /** A time without an offset is taken as the zone's own. */
    private Optional<Instant> wallClock(Setting setting, ZoneId zone) {
        return instant(setting)
                .map(time -> text(setting).matches(".{11,}(Z|[+-]\\d\\d(:\\d\\d)?|])")
                        ? TimeZones.wallClock(time, zone)
                        : time);
    }

    /** With {@code tablesReplaceTables}, a table may replace one that no run here built, as in dbt. */
    public RunOptions runOptions(Instant now, RunOptions.Zones zones, boolean tablesReplaceTables) {
        Optional<Instant> start = wallClock(Setting.EVENT_TIME_START, zones.session());
        Optional<Instant> end = wallClock(Setting.EVENT_TIME_END, zones.session());
        Optional<Instant> asOf = values.instant(Setting.AS_OF.flag());
        if (asOf.filter(instant -> instant.isAfter(now)).isPresent()) {
            throw new WarehouseException(
                    "asOf (" + asOf.get() + ") is in the future",
                    "pass an instant up to now; one without an offset is UTC");
        }
        return new RunOptions(
                asOf.orElse(now),
                asOf.isPresent(),
                now,
                zones,
                flag(Setting.FULL_REFRESH),
                flag(Setting.ADOPT)
                        ? RunOptions.Adoption.BY_ANY_NODE
                        : tablesReplaceTables ? RunOptions.Adoption.BY_TABLES : RunOptions.Adoption.NONE,
                flag(Setting.ACCEPT_GAP),
                start,
                end,
                largeInput());
    }
}
