package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.manifest.config.TestConfig;
import dev.sqlwarehouse.manifest.config.TestConfig.Severity;
import dev.sqlwarehouse.manifest.config.TestConfig.Threshold;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a data test's configuration. */
public final class TestConfigReader {

    /** Released projects may have a generic test with an argument of one of these names. */
    public static final List<String> LATER_KEYS = List.of("limit", "fail_calc", "store_failures_as");

    private static final Pattern WRITTEN = Pattern.compile("\\s*(>=|<=|!=|<>|==?|>|<)\\s*(\\d{1,18})\\s*");
    private static final Shape.Matching THRESHOLD =
            new Shape.Matching(WRITTEN.pattern(), "compare the number of bad rows, in quotes: \">10\"");
    static final List<Key> KEYS = List.of(
            Key.choice("severity", Severity.class, "error by default"),
            Key.text("where", "A filter on the tested rows"),
            Key.of("error_if", THRESHOLD, "A condition on the number of bad rows, such as \">10\""),
            Key.of("warn_if", THRESHOLD, "The same, for a warning"),
            Key.flag("store_failures", "Keeps the bad rows in a table"),
            Key.count("limit", 1, "The most bad rows that are counted and kept"),
            Key.text("fail_calc", "An aggregate of the bad rows, in place of count(*)"),
            Key.choice(
                    "store_failures_as",
                    TestConfig.FailureStore.class,
                    "How bad rows are kept; it beats store_failures"));

    private TestConfigReader() {}

    public static TestConfig read(Mapping config, boolean warningFails) {
        return new TestConfig(
                config.choice("severity", Severity.class).orElse(Severity.ERROR),
                threshold(config, "error_if"),
                threshold(config, "warn_if"),
                config.count("limit", 1),
                config.text("fail_calc"),
                store(config),
                warningFails);
    }

    public static TestConfig.FailureStore store(Mapping config) {
        boolean stores = config.flag("store_failures").orElse(false);
        return config.choice("store_failures_as", TestConfig.FailureStore.class)
                .orElse(stores ? TestConfig.FailureStore.TABLE : TestConfig.FailureStore.EPHEMERAL);
    }

    private static Threshold threshold(Mapping config, String key) {
        Matcher written = WRITTEN.matcher(config.text(key).orElse("!=0"));
        if (!written.matches()) {
            throw config.invalid(key, THRESHOLD.advice());
        }
        return new Threshold(written.group(1), Long.parseLong(written.group(2)));
    }
}
