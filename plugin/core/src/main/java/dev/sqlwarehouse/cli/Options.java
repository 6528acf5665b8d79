package dev.sqlwarehouse.cli;

import dev.sqlwarehouse.api.Setting;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Declares the program's options: one for each setting, and dbt's. */
final class Options {
    static final String VAR = "--var";
    static final String ARG = "--arg";
    static final String VARS = "--vars";
    static final String ARGS = "--args";
    static final String HELP = "--help";
    static final String QUIET = "--quiet";
    static final String DEBUG = "--debug";
    static final String LOG_FORMAT = "--log-format";
    static final String VERSION = "--version";

    /** dbt reads each of these from a variable too, so they reach a project as that. */
    static final Map<String, String> OF_DBT = new TreeMap<>(Map.of(
            "--project-dir",
                    "the project's folder; by default the current one if it holds a project, else the packaged one",
            "--target-path",
                    "the folder for compiled SQL, artifacts and the site; target/warehouse by default, or target in a dbt project",
            "--profiles-dir", "dbt: the folder with profiles.yml",
            "--profile", "dbt: the profile to use",
            "--indirect-selection", "dbt: which tests a selection takes along",
            "--warn-error-options", "dbt: the warnings that fail a run"));

    static final List<String> DBT_LISTS = List.of("--resource-type", "--exclude-resource-type");
    static final List<String> DBT_SWITCHES = List.of("--warn-error", "--empty", "--favor-state", "--store-failures");

    /** These concern only dbt's own caches, colours and telemetry, none of which the program has. */
    private static final List<String> IGNORED_SWITCHES = List.of(
            "partial-parse",
            "use-colors",
            "send-anonymous-usage-stats",
            "version-check",
            "static-parser",
            "populate-cache",
            "cache-selected-only",
            "write-json",
            "static",
            "use-colors-file",
            "introspect");

    private static final List<String> IGNORED_VALUES =
            List.of("--log-path", "--log-level-file", "--log-format-file", "--printer-width");

    private static final Map<Setting, List<String>> SHORT_NAMES = Map.of(
            Setting.SELECT, List.of("-s", "-m", "--models"),
            Setting.TARGET, List.of("-t"),
            Setting.FULL_REFRESH, List.of("-f"),
            Setting.FAIL_FAST, List.of("-x"));

    private Options() {}

    /** Returns the options of those settings that are {@code wanted}, and all the others. */
    static CommandSpec of(Predicate<Setting> wanted) {
        CommandSpec spec = CommandSpec.create().name("warehouse");
        spec.parser().expandAtFiles(false).overwrittenOptionsAllowed(true);
        for (Setting setting : Setting.values()) {
            if (wanted.test(setting) && setting != Setting.SERVER_ID) {
                String[] names = Stream.concat(
                                SHORT_NAMES.getOrDefault(setting, List.of()).stream(), Stream.of(setting.option()))
                        .toArray(String[]::new);
                String help = Terminal.inOwnWords(setting.meaning())
                        + (setting.isSwitch() || setting.defaultValue().isEmpty()
                                ? ""
                                : " (" + setting.defaultValue() + ")");
                spec.addOption(option(setting.isSwitch() ? "0" : takesSeveral(setting) ? "1..*" : "1", help, names)
                        .build());
                if (setting.isSwitch()) {
                    spec.addOption(option("0", "", negated(setting.option()))
                            .hidden(true)
                            .build());
                }
            }
        }
        spec.addOption(option("1", "the value of var('NAME'); may be repeated", VAR)
                .paramLabel("NAME=VALUE")
                .build());
        spec.addOption(
                option("1", "vars as a YAML mapping", VARS).paramLabel("YAML").build());
        spec.addOption(option("1", "an argument of the macro; may be repeated", ARG)
                .paramLabel("NAME=VALUE")
                .hidden(!wanted.test(Setting.MACRO))
                .build());
        spec.addOption(option("1", "the macro's arguments as a YAML mapping", ARGS)
                .paramLabel("YAML")
                .hidden(!wanted.test(Setting.MACRO))
                .build());
        OF_DBT.forEach((name, help) -> spec.addOption(option("1", help, name).build()));
        DBT_LISTS.forEach(name ->
                spec.addOption(option("1..*", "", name + "s", name).hidden(true).build()));
        DBT_SWITCHES.forEach(
                name -> spec.addOption(option("0", "", name).hidden(true).build()));
        IGNORED_SWITCHES.forEach(name -> spec.addOption(
                option("0", "", "--" + name, "--no-" + name).hidden(true).build()));
        IGNORED_VALUES.forEach(
                name -> spec.addOption(option("1", "", name).hidden(true).build()));
        spec.addOption(option("1", "text, or json for dbt's events", LOG_FORMAT).build());
        spec.addOption(option("0", "print the version of dbt that it stands in for", "-V", VERSION)
                .build());
        spec.addOption(option("0", "log only errors", "-q", QUIET).build());
        spec.addOption(option("0", "log each statement too", "-d", DEBUG).build());
        return spec.addOption(option("0", "print this help", "-h", HELP).build());
    }

    static boolean takesSeveral(Setting setting) {
        return setting == Setting.SELECT || setting == Setting.EXCLUDE || setting == Setting.OUTPUT_KEYS;
    }

    static String negated(String option) {
        return option.replaceFirst("--", "--no-");
    }

    private static OptionSpec.Builder option(String arity, String help, String... names) {
        OptionSpec.Builder option = OptionSpec.builder(names).arity(arity).description(help.replace("%", "%%"));
        return arity.equals("0")
                ? option.type(boolean.class)
                : option.type(String[].class).paramLabel("VALUE").hideParamSyntax(true);
    }
}
