package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.manifest.config.TestConfig;
import dev.sqlwarehouse.manifest.config.TestConfig.Severity;
import dev.sqlwarehouse.manifest.config.TestConfig.Threshold;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a data test's configuration. */
public final class TestConfigReader {

    /** Released projects may have a generic test with an argument of one of these names. */
    public static final List<String> LATER_KEYS = List.of("limit", "fail_calc", "store_failures_as");

    static final List<String> KEYS = Stream.concat(
                    Stream.of("severity", "where", "error_if", "warn_if", "store_failures"), LATER_KEYS.stream())
            .toList();

    private static final Pattern WRITTEN = Pattern.compile("\\s*(>=|<=|!=|<>|==?|>|<)\\s*(\\d{1,18})\\s*");

    private TestConfigReader() {}

    public static TestConfig read(Mapping config) {
        return new TestConfig(
                config.choice("severity", Severity.class).orElse(Severity.ERROR),
                threshold(config, "error_if"),
                threshold(config, "warn_if"),
                config.count("limit", 1),
                config.text("fail_calc"),
                store(config));
    }

    public static TestConfig.FailureStore store(Mapping config) {
        boolean stores = config.flag("store_failures").orElse(false);
        return config.choice("store_failures_as", TestConfig.FailureStore.class)
                .orElse(stores ? TestConfig.FailureStore.TABLE : TestConfig.FailureStore.EPHEMERAL);
    }

    private static Threshold threshold(Mapping config, String key) {
        Matcher written = WRITTEN.matcher(config.text(key).orElse("!=0"));
        if (!written.matches()) {
            throw config.invalid(key, "compare the number of bad rows, in quotes: \">10\"");
        }
        return new Threshold(written.group(1), Long.parseLong(written.group(2)));
    }
}
