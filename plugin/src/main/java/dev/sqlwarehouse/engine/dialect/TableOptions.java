package dev.sqlwarehouse.engine.dialect;

import java.util.List;
import java.util.Map;

/** How a table is laid out. Property values are SQL, and engines without table properties ignore them. */
public record TableOptions(Map<String, String> properties, List<IndexSpec> indexes) {
    public static final TableOptions NONE = new TableOptions(Map.of(), List.of());
}
