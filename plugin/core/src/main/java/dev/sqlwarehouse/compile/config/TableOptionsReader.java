package dev.sqlwarehouse.compile.config;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.IndexSpec;
import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.SqlText;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads {@code properties} and {@code indexes}. */
public final class TableOptionsReader {
    public static final Keys INDEX = Keys.of(
            "an index",
            Key.texts("columns", "The indexed columns").required(),
            Key.choice("type", IndexSpec.Type.class, "btree by default"),
            Key.flag("unique", "Refuses rows that repeat these columns"));

    private TableOptionsReader() {}

    public static TableOptions read(Mapping config) {
        return new TableOptions(
                properties(config.mapping("properties")),
                config.mappings("indexes").stream()
                        .map(TableOptionsReader::index)
                        .toList(),
                Optional.empty());
    }

    // Text is SQL, as in dbt-trino; a list is the plainer way to write an array of text.
    private static Map<String, String> properties(Mapping written) {
        Map<String, String> properties = new TreeMap<>();
        written.entries()
                .forEach((key, entry) -> properties.put(
                        key,
                        entry.value() instanceof Value.Sequence
                                ? written.texts(key).stream()
                                        .map(SqlText::literal)
                                        .collect(joining(", ", "array[", "]"))
                                : entry.value().asText(key)));
        return properties;
    }

    private static IndexSpec index(Mapping written) {
        INDEX.check(written);
        var index = new IndexSpec(
                written.texts("columns"),
                written.choice("type", IndexSpec.Type.class).orElse(IndexSpec.Type.BTREE),
                written.flag("unique").orElse(false));
        if (index.columns().isEmpty()) {
            throw written.missing("columns");
        }
        if (index.unique() && index.type() != IndexSpec.Type.BTREE) {
            throw new WarehouseException(
                    written.location(), "only a btree index can be unique", "remove 'unique' or 'type'");
        }
        return index;
    }
}
