package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Represents a column as YAML describes it. */
public record ColumnDefinition(
        Location location,
        String name,
        String description,
        Optional<String> dataType,
        boolean quoted,
        List<String> tags,
        Mapping meta,
        List<Value> tests,
        List<Mapping> constraints,
        Optional<String> renamedFrom) {
    private static final Keys CONFIG = Keys.of(
            "a column's config",
            Key.TAGS,
            Key.META,
            Key.text("renamed_from", "Its former name, so that the stored column is renamed in place"));
    public static final Keys KEYS = Keys.of(
                    "a column",
                    Key.NAME,
                    Key.DESCRIPTION,
                    Key.text("data_type", "Its SQL type; a contract and a pipe's table need one"),
                    Key.flag("quote", "Whether tests quote its name"),
                    Key.of("config", CONFIG, "Another place for tags, meta and renamed_from"),
                    NodeProperties.TESTS,
                    NodeProperties.TESTS.spelt("tests"),
                    Key.listing("constraints", "column_constraint", "Its constraints, under an enforced contract"))
            .and(CONFIG.all());

    static List<ColumnDefinition> allOf(Mapping owner, Problems problems) {
        Map<String, ColumnDefinition> columns = new LinkedHashMap<>();
        for (Mapping written : owner.mappings("columns")) {
            problems.attempt(() -> of(written, problems)).ifPresent(column -> {
                if (columns.put(column.name, column) != null) {
                    problems.add(column.location, "the column '" + column.name + "' is listed twice", "merge the two");
                }
            });
        }

        List<ColumnDefinition> all = List.copyOf(columns.values());
        all.forEach(column -> problems.check(() -> column.refuseUnclearRename(all)));
        return all;
    }

    /** A rename is known to be done by the names that the table has, and those must tell. */
    private void refuseUnclearRename(List<ColumnDefinition> all) {
        Optional<String> former = renamedFrom;
        if (former.isPresent()
                && all.stream()
                                .filter(other -> other.wasNamed(renamedFrom.orElseThrow()))
                                .count()
                        > 1) {
            throw new WarehouseException(
                    location, "two columns are renamed_from '" + former.get() + "'", "keep it on one");
        }
        for (int steps = 0; former.isPresent() && steps < all.size(); steps++) {
            String earlier = former.get();
            // A column's own name says that it is new, and no other's successor.
            if (earlier.equals(name) && !renamedFrom.equals(Optional.of(name))) {
                throw new WarehouseException(
                        location,
                        "renamed_from leads from '" + name + "' back to itself",
                        "remove a rename that is done; to swap two names, go through a third in a run of its own");
            }
            former = all.stream()
                    .filter(other -> other.name.equals(earlier))
                    .findFirst()
                    .flatMap(ColumnDefinition::renamedFrom);
        }
    }

    public boolean wasNamed(String former) {
        return renamedFrom.filter(former::equalsIgnoreCase).isPresent();
    }

    private static ColumnDefinition of(Mapping column, Problems problems) {
        problems.check(() -> KEYS.check(column));
        Mapping all = column.overriddenBy(CONFIG.check(column.mapping("config")));
        return new ColumnDefinition(
                column.location(),
                column.requiredText("name"),
                NodeProperties.descriptionOf(column, problems),
                column.text("data_type"),
                column.flag("quote").orElse(false),
                all.texts("tags"),
                all.mapping("meta"),
                NodeProperties.testsOf(column),
                column.mappings("constraints"),
                all.text("renamed_from").filter(name -> !name.isBlank()));
    }
}
