package dev.sqlwarehouse.cli;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.api.Goal;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Words the program's help, and mistakes in its command line. */
final class Usage {
    private Usage() {}

    static String of(Optional<Goal> topic) {
        return topic.map(Usage::ofGoal).orElseGet(Usage::ofProgram);
    }

    private static String ofProgram() {
        return Stream.of(Goal.values())
                .filter(goal -> goal != Goal.PACKAGE && goal != Goal.HELP)
                .map(goal -> String.format(Locale.ROOT, "  %-10s %s%n", goal, Terminal.inOwnWords(goal.meaning())))
                .collect(joining("", "Usage: warehouse GOAL [OPTIONS]%n%n".formatted(), """

                    warehouse GOAL --help lists a goal's options. dbt's parse, list, run-operation, source freshness and docs generate work too.
                    The exit status is 0, 1 where a node failed, or 2 where the run could not start.
                    """));
    }

    private static String ofGoal(Goal goal) {
        CommandSpec spec = Options.of(setting -> setting.concerns(goal));
        spec.usageMessage()
                .width(120)
                .longOptionsMaxWidth(30)
                .sortOptions(false)
                .customSynopsis("warehouse " + goal + " [OPTIONS]")
                .description(Terminal.inOwnWords(goal.meaning()), "")
                .footer(
                        "",
                        "Each setting is also a variable: --lock-timeout is WAREHOUSE_LOCK_TIMEOUT. The option wins.");
        return new CommandLine(spec).getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    /** Names the option alone, since the value that follows a mistyped one may be a secret. */
    static String describe(CommandLine.ParameterException mistake) {
        if (mistake instanceof CommandLine.UnmatchedArgumentException unknown) {
            return unknown.getUnmatched().get(0).replaceFirst("(?s)=.*", "") + " is not an option\n  Fix: "
                    + unknown.getSuggestions().stream()
                            .findFirst()
                            .map(near -> "did you mean " + near + "?")
                            .orElse("warehouse GOAL --help lists the options");
        }
        return mistake instanceof CommandLine.MissingParameterException missing
                        && missing.getMissing().get(0) instanceof CommandLine.Model.OptionSpec option
                ? option.longestName() + " needs a value"
                : "the command line cannot be read; a switch such as --full-refresh takes no value";
    }
}
