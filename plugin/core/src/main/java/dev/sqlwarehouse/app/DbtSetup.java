package dev.sqlwarehouse.app;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.app.goals.GoalNodes;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.dbt.DbtProject;
import dev.sqlwarehouse.dbt.connection.Target;
import dev.sqlwarehouse.dbt.context.Flags;
import dev.sqlwarehouse.dbt.project.DbtFlags;
import dev.sqlwarehouse.dbt.project.DbtFlags.Flag;
import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.dbt.project.DotEnv;
import dev.sqlwarehouse.dbt.project.Profile;
import dev.sqlwarehouse.dbt.project.WarningRules;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DefaultZone;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.project.value.Mapping;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Works out what dbt's variables, flags and profile make of a goal's settings. A setting that the user has chosen beats them all. */
final class DbtSetup {
    private static final Set<Goal> WITHOUT_CONNECTION = EnumSet.of(Goal.DEPS, Goal.EDITOR, Goal.HELP);
    private static final Set<Goal> WRITING =
            EnumSet.of(Goal.BUILD, Goal.RUN, Goal.SEED, Goal.SNAPSHOT, Goal.RETRY, Goal.WATCH, Goal.DEV);
    private static final Set<Goal> OF_SEVERAL_TYPES = EnumSet.of(Goal.BUILD, Goal.TEST, Goal.LS);
    private static final Set<Goal> WITH_WORK =
            EnumSet.of(Goal.BUILD, Goal.RUN, Goal.SEED, Goal.SNAPSHOT, Goal.TEST, Goal.FRESHNESS);
    private static final List<String> RESOURCE_TYPES = List.of(
            "all",
            "default",
            "model",
            "seed",
            "snapshot",
            "test",
            "unit_test",
            "source",
            "exposure",
            "pipe",
            "analysis",
            "function",
            "metric",
            "saved_query",
            "semantic_model");

    private DbtSetup() {}

    static ProjectSetup of(Goal goal, Invocation invocation, Path directory, Secrets secrets) {
        Map<String, String> environment =
                secrets.watch(DotEnv.beneath(invocation.environment(), directory, invocation.baseDirectory()));
        boolean readsProfile = !invocation.settings().isChosen(Setting.URL) && !WITHOUT_CONNECTION.contains(goal);
        Mapping profiles = readsProfile
                ? Profile.readFile(List.of(directory, invocation.baseDirectory()), environment)
                : Mapping.empty(Location.NONE);
        DbtFlags flags = DbtProject.flagsIn(directory, environment, profiles);
        Settings settings = following(flags, invocation.settings(), goal, directory);
        refuseAnotherProject(flags, settings, directory, invocation.baseDirectory());
        refuseWhatIsAbsent(flags, settings, goal);
        var dbt = new DbtProject(
                directory,
                environment,
                settings.vars(),
                flagsOf(goal, settings, flags, directory),
                invocation.clock().instant(),
                invocation.log());
        Optional<Profile> profile = !readsProfile
                ? Optional.empty()
                : Optional.of(dbt.profile(
                        profiles,
                        settings.isChosen(Setting.TARGET)
                                ? Optional.of(settings.text(Setting.TARGET))
                                : Optional.empty()));
        return new ProjectSetup(
                goal,
                dbt.name(),
                directory,
                profile.map(found ->
                                settings.over(connection(found, dbt.target(found, invocation.temporary()), secrets)))
                        .orElse(settings),
                Optional.of(dbt),
                Optional.of(dbt.reader(profile)),
                profile.flatMap(found -> found.timeZone()
                                .or(() -> libpqZone(dbt.target(found, invocation.temporary()), environment)))
                        .map(DefaultZone::named));
    }

    private static Flags flagsOf(Goal goal, Settings settings, DbtFlags given, Path directory) {
        var arguments = new Entry()
                .put("vars", DbtYaml.withLists(settings.vars()))
                .put("project_dir", directory.toAbsolutePath().toString());
        Map.of(Setting.SELECT, "select", Setting.EXCLUDE, "exclude")
                .forEach((setting, name) -> arguments.put(name, List.of(StringUtils.split(settings.text(setting)))));
        Map.of(Setting.SELECTOR, "selector", Setting.TARGET, "target", Setting.STATE, "state", Setting.MACRO, "macro")
                .forEach((setting, name) -> {
                    if (settings.isChosen(setting)) {
                        arguments.put(name, settings.text(setting));
                    }
                });
        arguments.put("defer", settings.flag(Setting.DEFER)).put("fail_fast", settings.flag(Setting.FAIL_FAST));
        String verb = switch (goal) {
            case CALL -> "run-operation";
            case DOCS -> "generate";
            case LS -> "list";
            default -> goal.toString();
        };
        return new Flags(verb, settings.flag(Setting.FULL_REFRESH), given, arguments.done());
    }

    private static Map<Setting, String> connection(Profile profile, Target target, Secrets secrets) {
        secrets.add(target.password());
        target.secrets().forEach(secrets::add);
        return Map.of(
                Setting.URL, target.url(),
                Setting.USER, target.user(),
                Setting.PASSWORD, target.password(),
                Setting.SCHEMA, profile.schema(),
                Setting.THREADS, profile.threads(),
                Setting.TARGET, profile.target());
    }

    /** The flags stand as if on the command line, so that a retry repeats them. */
    private static Settings following(DbtFlags flags, Settings settings, Goal goal, Path directory) {
        Map<Setting, String> given = new EnumMap<>(Setting.class);
        flags.text(Flag.TARGET).ifPresent(target -> given.put(Setting.TARGET, target));
        flags.text(Flag.EVENT_TIME_START).ifPresent(start -> given.put(Setting.EVENT_TIME_START, start));
        flags.text(Flag.EVENT_TIME_END).ifPresent(end -> given.put(Setting.EVENT_TIME_END, end));
        state(flags)
                .or(() -> flags.text(Flag.DEFER_STATE))
                .ifPresent(folder -> given.put(
                        Setting.STATE,
                        directory.toAbsolutePath().resolve(folder).toString()));
        if (flags.isOn(Flag.DEFER, flags.isOn(Flag.DEFER_TO_STATE))) {
            given.put(Setting.DEFER, "true");
        }
        if (flags.isOn(Flag.FAIL_FAST)) {
            given.put(Setting.FAIL_FAST, "true");
        }
        // dbt has no goal that runs again and again, and none should rebuild everything each time.
        if (flags.isOn(Flag.FULL_REFRESH) && goal != Goal.WATCH) {
            given.put(Setting.FULL_REFRESH, "true");
        }
        given.keySet().removeIf(settings::isChosen);
        return settings.defaultingTo(
                given.entrySet().stream().collect(toMap(entry -> entry.getKey().flag(), Map.Entry::getValue)));
    }

    private static Optional<String> state(DbtFlags flags) {
        return flags.text(Flag.STATE).or(() -> flags.text(Flag.ARTIFACT_STATE_PATH));
    }

    private static void refuseAnotherProject(DbtFlags flags, Settings settings, Path directory, Path base) {
        Path named = base.resolve(
                flags.text(Flag.PROJECT_DIR).orElse(directory.toAbsolutePath().toString()));
        try {
            if (!settings.isChosen(Setting.DIRECTORY) && !(Files.exists(named) && Files.isSameFile(named, directory))) {
                throw new WarehouseException(
                        flags.locationOf(Flag.PROJECT_DIR),
                        "dbt would run the project in " + named + ", and this is the one in " + directory,
                        "set warehouse.directory to the one that is meant");
            }
        } catch (IOException unreadable) {
            throw new WarehouseException("cannot read " + named + ": " + unreadable, "");
        }
    }

    private static void refuseWhatIsAbsent(DbtFlags flags, Settings settings, Goal goal) {
        if (WRITING.contains(goal) && flags.isOn(Flag.EMPTY)) {
            throw flags.unsupported(Flag.EMPTY, "unset it; warehouse:check binds all SQL with no rows");
        }
        if (WRITING.contains(goal) && flags.text(Flag.SAMPLE).isPresent()) {
            throw flags.unsupported(Flag.SAMPLE, "unset it, to build from all rows");
        }
        if (!settings.flag(Setting.DEFER) || WITHOUT_CONNECTION.contains(goal)) {
            return;
        }
        for (Flag flag : List.of(Flag.FAVOR_STATE, Flag.FAVOR_STATE_MODE)) {
            if (flags.isOn(flag)) {
                throw flags.unsupported(flag, "unset it; a parent is deferred only where it is not built here");
            }
        }
        if (flags.text(Flag.DEFER_STATE)
                .filter(folder -> !state(flags).orElse(folder).equals(folder))
                .isPresent()) {
            throw flags.unsupported(Flag.DEFER_STATE, "unset it; one folder serves for state: and for deferring");
        }
    }

    /** Returns what dbt's flags leave of a selection. */
    static Set<String> narrowed(Set<String> picked, Manifest manifest, DbtProject dbt, Goal goal) {
        DbtFlags flags = dbt.flags();
        Set<String> kept = new LinkedHashSet<>(picked);
        if (OF_SEVERAL_TYPES.contains(goal)
                && Stream.of(Flag.RESOURCE_TYPES, Flag.EXCLUDE_RESOURCE_TYPES)
                        .anyMatch(flag -> flags.text(flag).isPresent())) {

            List<String> wanted = types(flags, Flag.RESOURCE_TYPES);
            List<String> unwanted = types(flags, Flag.EXCLUDE_RESOURCE_TYPES);
            boolean all = wanted.isEmpty() || wanted.contains("all") || wanted.contains("default");
            kept.removeIf(id -> {
                String type = dbt.labels()
                        .of("resource_type", manifest.node(id))
                        .findFirst()
                        .orElse(manifest.node(id).info().resourceType());
                return unwanted.contains(type) || !(all || wanted.contains(type));
            });
        }
        if (WITH_WORK.contains(goal)
                && dbt.notes().rules().fails(WarningRules.Warning.NOTHING_TO_DO)
                && kept.stream().map(manifest::node).noneMatch(node -> GoalNodes.takes(goal, node))) {
            dbt.notes()
                    .warn(
                            WarningRules.Warning.NOTHING_TO_DO,
                            Location.NONE,
                            "there is nothing for warehouse:" + goal + " to do",
                            "");
        }
        return kept;
    }

    private static List<String> types(DbtFlags flags, Flag flag) {
        List<String> types = flags.text(flag).stream()
                .flatMap(text -> Stream.of(text.strip().toLowerCase(Locale.ROOT).split("\\s+", -1)))
                .toList();
        if (!RESOURCE_TYPES.containsAll(types)) {
            throw flags.unsupported(flag, "put spaces between some of: " + String.join(", ", RESOURCE_TYPES));
        }
        return types;
    }

    /** Returns the zone that libpq would ask a PostgreSQL server for. */
    private static Optional<String> libpqZone(Target target, Map<String, String> environment) {
        return !target.url().startsWith("jdbc:postgresql:")
                ? Optional.empty()
                : Optional.ofNullable(environment.get("PGTZ"))
                        .or(() -> Pattern.compile("(?i)timezone=([\\w/+-]+)")
                                .matcher(URLDecoder.decode(target.url(), StandardCharsets.UTF_8))
                                .results()
                                .map(found -> found.group(1))
                                .findFirst());
    }
}
