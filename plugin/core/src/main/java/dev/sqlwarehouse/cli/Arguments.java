package dev.sqlwarehouse.cli;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.GoalException;
import dev.sqlwarehouse.api.Level;
import dev.sqlwarehouse.api.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** Holds a parsed command line. {@code words} are the verb and what follows it without an option's name. */
record Arguments(ParseResult parsed, List<String> words) {
    private static final Map<String, Goal> DBT_VERBS = Map.of(
            "parse",
            Goal.COMPILE,
            "list",
            Goal.LS,
            "run-operation",
            Goal.CALL,
            "source freshness",
            Goal.FRESHNESS,
            "docs generate",
            Goal.DOCS);

    static Arguments parse(String... line) {
        ParseResult parsed = new CommandLine(Options.of(setting -> true)
                        .addPositional(PositionalParamSpec.builder()
                                .arity("0..*")
                                .type(String[].class)
                                .build()))
                .parseArgs(line);
        return new Arguments(parsed, List.of(parsed.matchedPositionalValue(0, new String[0])));
    }

    boolean wantsVersion() {
        return parsed.hasMatchedOption(Options.VERSION);
    }

    /** {@code otherwise} is what dbt's variable says. */
    boolean wantsJson(Optional<String> otherwise) {
        String format = last(Options.LOG_FORMAT).or(() -> otherwise).orElse("text");
        if (!Set.of("text", "default", "debug", "json").contains(format)) {
            throw new GoalException("'" + format + "' is not a valid " + Options.LOG_FORMAT, "use text or json");
        }
        return format.equals("json");
    }

    boolean wantsHelp() {
        return words.isEmpty() || words.get(0).equals(Goal.HELP.toString()) || parsed.hasMatchedOption(Options.HELP);
    }

    Optional<Goal> helpTopic() {
        List<String> topic =
                words.stream().dropWhile(Goal.HELP.toString()::equals).toList();
        return topic.isEmpty() ? Optional.empty() : Optional.of(new Arguments(parsed, topic).goal());
    }

    Goal goal() {
        return named(String.join(" ", words))
                .or(() -> named(words.get(0)).filter(goal -> goal == Goal.CALL && words.size() == 2))
                .orElseThrow(() -> new GoalException(
                        named(words.get(0)).isPresent()
                                ? words.get(0) + " takes only options"
                                : "'" + words.get(0) + "' is no goal",
                        named(words.get(0)).isPresent()
                                ? "to pick nodes, put --select before them"
                                : "warehouse --help lists the goals"));
    }

    private static Optional<Goal> named(String verb) {
        return Optional.ofNullable(DBT_VERBS.get(verb))
                .or(() -> Stream.of(Goal.values())
                        .filter(goal -> goal.toString().equals(verb))
                        .findFirst());
    }

    /** Returns the settings, vars and arguments by their property names. */
    Map<String, String> settings() {
        Map<String, String> properties = new HashMap<>();
        for (Setting setting : Setting.values()) {
            if (parsed.hasMatchedOption(setting.option())) {
                properties.put(
                        setting.property(),
                        setting.isSwitch()
                                ? "true"
                                : Options.takesSeveral(setting)
                                        ? String.join(" ", all(setting.option()))
                                        : last(setting.option()).orElseThrow());
            } else if (parsed.hasMatchedOption(Options.negated(setting.option()))) {
                properties.put(setting.property(), "false");
            }
        }
        for (String family : List.of(Options.VAR, Options.ARG)) {
            for (String pair : all(family)) {
                List<String> parts = List.of(pair.split("=", 2));
                if (parts.size() < 2) {
                    throw new GoalException(family + " needs a name and a value", "write " + family + " NAME=VALUE");
                }
                properties.put(family.substring(2) + "." + parts.get(0), parts.get(1));
            }
        }
        if (goal() == Goal.CALL && words.size() == 2) {
            properties.put(Setting.MACRO.property(), words.get(1));
        }

        return properties;
    }

    Map<String, String> dbtVariables() {
        Map<String, String> variables = new HashMap<>();
        UnaryOperator<String> variable =
                option -> "DBT_ENGINE_" + option.substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
        Options.OF_DBT
                .keySet()
                .forEach(option -> last(option).ifPresent(value -> variables.put(variable.apply(option), value)));
        Options.DBT_LISTS.stream()
                .filter(parsed::hasMatchedOption)
                .forEach(option -> variables.put(variable.apply(option + "s"), String.join(" ", all(option))));
        Options.DBT_SWITCHES.stream()
                .filter(parsed::hasMatchedOption)
                .forEach(option -> variables.put(variable.apply(option), "true"));
        return variables;
    }

    Optional<String> vars() {
        return last(Options.VARS);
    }

    Optional<String> macroArguments() {
        return last(Options.ARGS);
    }

    Level threshold() {
        return parsed.hasMatchedOption(Options.DEBUG)
                ? Level.DEBUG
                : parsed.hasMatchedOption(Options.QUIET) ? Level.ERROR : Level.INFO;
    }

    private List<String> all(String option) {
        return List.of(parsed.matchedOptionValue(option, new String[0]));
    }

    private Optional<String> last(String option) {
        return all(option).stream().reduce((earlier, later) -> later);
    }
}
