package dev.sqlwarehouse.compile.tests;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.TestConfigReader;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** Holds one entry of a {@code data_tests} list, in any of the shapes that dbt takes. {@code qualified} keeps the package's name. */
public record TestDeclaration(
        Location location, String test, String qualified, Optional<String> name, Mapping arguments, Mapping config) {
    private static final String DBT_UTILS = "dbt_utils.";
    private static final Key TEST_NAME = Key.text("test_name", "The test, where its arguments stand beside it");
    private static final Keys OWN = Keys.of(
            "a test of your own",
            TEST_NAME,
            Key.text("name", "A name in place of the made-up one"),
            Key.named("config", "test_config", "Its severity, filter and the like"),
            Key.of("arguments", Shape.mapOf(Shape.Plain.ANYTHING), "Another place for the test's arguments"));

    /** The project's macros are not known here, so any name may be a test's, and take any arguments. */
    public static Shape shape() {
        Collection<Key> config = ConfigLayers.shape(Section.DATA_TESTS).all();
        Keys custom = OWN.and(config.stream()
                        .filter(key -> !TestConfigReader.LATER_KEYS.contains(key.name()))
                        .toList())
                .andOthers(Shape.Plain.ANYTHING);
        List<String> builtIn = BuiltInTests.names().stream().sorted().toList();
        Keys byName = Keys.of("a test").andOthers(custom);
        for (String test : builtIn) {
            Keys arguments = BuiltInTests.arguments(test);
            Keys body = arguments
                    .and(OWN.all())
                    .and(config)
                    .and(Key.of("arguments", arguments, "Another place for the test's arguments"));
            byName = byName.and(Key.of(test, body, "A built-in test"));
        }
        return Shape.either(new Shape.Words(builtIn, true), byName, custom.and(TEST_NAME.required()));
    }

    /** {@code takesArgument} says whether a test's macro has a parameter, which then beats a config key of its name. */
    static TestDeclaration of(Value entry, BiPredicate<String, String> takesArgument) {
        Mapping body = bodyOf(entry);
        return of(body.requiredText("test_name"), body, entry.location(), takesArgument);
    }

    /** Returns a test's keys with its name under {@code test_name}, whichever of the three ways it is written in. */
    public static Mapping bodyOf(Value entry) {
        if (entry instanceof Value.Scalar name) {
            return Mapping.empty(entry.location()).with("test_name", name);
        }
        Mapping written = entry.asMapping("a test");
        if (written.keys().contains("test_name")) {
            return written;
        }
        if (written.keys().size() != 1) {
            throw new WarehouseException(
                    entry.location(),
                    "a test must be one name, but this has " + written.keys(),
                    "indent the test's arguments further than its name");
        }
        String name = written.keys().iterator().next();
        return written.mapping(name).with("test_name", Value.Scalar.ofText(entry.location(), name));
    }

    private static TestDeclaration of(
            String test, Mapping body, Location location, BiPredicate<String, String> takesArgument) {
        String bare = test.startsWith(DBT_UTILS) ? test.substring(DBT_UTILS.length()) : test;
        Set<String> configKeys = new HashSet<>(ConfigLayers.keys(Section.DATA_TESTS));
        TestConfigReader.LATER_KEYS.stream()
                .filter(key -> takesArgument.test(bare, key))
                .forEach(configKeys::remove);
        Mapping arguments = body.filter(key -> !OWN.names().contains(key) && !configKeys.contains(key))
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
