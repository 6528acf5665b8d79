package dev.sqlwarehouse.dbt.project;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds which of dbt's warnings are errors, and which are silenced, by {@code warn_error} and {@code warn_error_options}. */
public record WarningRules(
        boolean always, List<String> errors, List<String> warnings, List<String> silenced, boolean coversFreshness) {
    /** Lists the warnings of dbt that are also given here, by dbt's names. */
    public enum Warning {
        TEST("LogTestResult"),
        FRESHNESS("LogFreshnessResult"),
        TEMPLATE("JinjaLogWarning"),
        DESCRIPTION_WITHOUT_NODE("NoNodeForYamlKey"),
        CONFIG_WITHOUT_NODE("UnusedResourceConfigPath"),
        DEPRECATED_MODEL("DeprecatedModel"),
        UNMATCHED_SELECTOR("NoNodesForSelectionCriteria"),
        MISSING_NODE("NodeNotFoundOrDisabled"),
        NOTHING_TO_DO("NothingToDo");

        private final String event;

        Warning(String event) {
            this.event = event;
        }
    }

    /** These are errors here in any case, or cannot arise, or concern only how later versions of dbt want a project spelled. */
    private static final Pattern WITHOUT_LOSS = Pattern.compile(
            "all|\\*|NoNodesSelected|Constraint(NotEnforced|NotSupported)"
                    + "|Seed(Increased|ExceedsLimit\\w+)|(?!UpcomingReference)\\w*Deprecation(s|sSummary|Summary|Warning)?");

    /** Refuses to make an error of a warning that is never given here. */
    public static WarningRules of(DbtFlags flags) {
        Mapping options = flags.mapping(DbtFlags.Flag.WARN_ERROR_OPTIONS)
                .allowOnly("warn_error_options", List.of("error", "include", "warn", "exclude", "silence"));
        List<String> errors = Stream.of("error", "include")
                .flatMap(key -> options.texts(key).stream())
                .toList();
        List<String> given =
                Stream.of(Warning.values()).map(warning -> warning.event).toList();
        for (String event : errors) {
            if (!given.contains(event) && !WITHOUT_LOSS.matcher(event).matches()) {
                throw new WarehouseException(
                        flags.locationOf(DbtFlags.Flag.WARN_ERROR_OPTIONS),
                        "warn_error_options makes an error of " + event + ", which is not checked here",
                        Spelling.suggest(event, given, ""));
            }
        }
        return new WarningRules(
                flags.isOn(DbtFlags.Flag.WARN_ERROR),
                errors,
                Stream.of("warn", "exclude")
                        .flatMap(key -> options.texts(key).stream())
                        .toList(),
                options.texts("silence"),
                flags.isOn(DbtFlags.Flag.REQUIRE_ALL_WARNINGS_HANDLED_BY_WARN_ERROR, true));
    }

    public boolean fails(Warning warning) {
        boolean named = Stream.of("all", "*", warning.event).anyMatch(errors::contains)
                && !warnings.contains(warning.event)
                && !silences(warning);
        return (always || named) && (coversFreshness || warning != Warning.FRESHNESS);
    }

    boolean silences(Warning warning) {
        return silenced.contains(warning.event);
    }
}
