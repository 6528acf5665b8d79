package dev.sqlwarehouse.compile.tests;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.Optional;
import java.util.Set;

/** One entry of a {@code data_tests} list, in any of the shapes that dbt takes. */
record TestDeclaration(Location location, String test, Optional<String> name, Mapping arguments, Mapping config) {
    private static final String DBT_UTILS = "dbt_utils.";
    private static final Set<String> OWN_KEYS = Set.of("test_name", "name", "config", "arguments");

    static TestDeclaration of(Value entry) {
        if (entry instanceof Value.Scalar name) {
            return of(name.text(), Mapping.empty(entry.location()), entry.location());
        }
        Mapping written = entry.asMapping("a test");
        if (written.keys().contains("test_name")) {
            return of(written.requiredText("test_name"), written, entry.location());
        }
        if (written.keys().size() != 1) {
            throw new WarehouseException(
                    entry.location(),
                    "a test must be one name, but this has " + written.keys(),
                    "indent the test's arguments further than its name");
        }
        String name = written.keys().iterator().next();
        return of(name, written.mapping(name), entry.location());
    }

    private static TestDeclaration of(String test, Mapping body, Location location) {
        Set<String> configKeys = ConfigLayers.keys(Section.DATA_TESTS);
        Mapping arguments = body.filter(key -> !OWN_KEYS.contains(key) && !configKeys.contains(key))
                .overriddenBy(body.mapping("arguments"));
        return new TestDeclaration(
                location,
                test.startsWith(DBT_UTILS) ? test.substring(DBT_UTILS.length()) : test,
                body.text("name"),
                new Mapping(location, arguments.entries()),
                body.filter(configKeys::contains)
                        .overriddenBy(ConfigLayers.checked(Section.DATA_TESTS, body.mapping("config"))));
    }
}
