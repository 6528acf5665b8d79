package dev.sqlwarehouse.compile.tests;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.TestConfigReader;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** One entry of a {@code data_tests} list, in any of the shapes that dbt takes. {@code qualified} keeps the package's name. */
record TestDeclaration(
        Location location, String test, String qualified, Optional<String> name, Mapping arguments, Mapping config) {
    private static final String DBT_UTILS = "dbt_utils.";
    private static final Set<String> OWN_KEYS = Set.of("test_name", "name", "config", "arguments");

    /** {@code takesArgument} says whether a test's macro has a parameter, which then beats a config key of its name. */
    static TestDeclaration of(Value entry, BiPredicate<String, String> takesArgument) {
        if (entry instanceof Value.Scalar name) {
            return of(name.text(), Mapping.empty(entry.location()), entry.location(), takesArgument);
        }
        Mapping written = entry.asMapping("a test");
        if (written.keys().contains("test_name")) {
            return of(written.requiredText("test_name"), written, entry.location(), takesArgument);
        }
        if (written.keys().size() != 1) {
            throw new WarehouseException(
                    entry.location(),
                    "a test must be one name, but this has " + written.keys(),
                    "indent the test's arguments further than its name");
        }
        String name = written.keys().iterator().next();
        return of(name, written.mapping(name), entry.location(), takesArgument);
    }

    private static TestDeclaration of(
            String test, Mapping body, Location location, BiPredicate<String, String> takesArgument) {
        String bare = test.startsWith(DBT_UTILS) ? test.substring(DBT_UTILS.length()) : test;
        Set<String> configKeys = new HashSet<>(ConfigLayers.keys(Section.DATA_TESTS));
        TestConfigReader.LATER_KEYS.stream()
                .filter(key -> takesArgument.test(bare, key))
                .forEach(configKeys::remove);
        Mapping arguments = body.filter(key -> !OWN_KEYS.contains(key) && !configKeys.contains(key))
                .overriddenBy(body.mapping("arguments"));
        return new TestDeclaration(
                location,
                bare,
                test,
                body.text("name"),
                new Mapping(location, arguments.entries()),
                body.filter(configKeys::contains)
                        .overriddenBy(ConfigLayers.checked(Section.DATA_TESTS, body.mapping("config"))));
    }
}
