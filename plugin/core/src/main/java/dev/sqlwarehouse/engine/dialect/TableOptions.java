package dev.sqlwarehouse.engine.dialect;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Says how a table is laid out. Property values are SQL, and engines without table properties ignore them. Without {@code
 * viewSecurity}, a view keeps the mode that it has.
 */
public record TableOptions(
        Map<String, String> properties, List<IndexSpec> indexes, Optional<ViewSecurity> viewSecurity) {
    public static final TableOptions NONE = new TableOptions(Map.of(), List.of(), Optional.empty());

    public TableOptions with(Optional<ViewSecurity> security) {
        return new TableOptions(properties, indexes, security);
    }
}
