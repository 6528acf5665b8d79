package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Mapping;
import java.util.List;
import java.util.Optional;

/** The columns that identify a row (none if there is no key), and the ORDER BY that picks among duplicates. */
public record UniqueKey(List<String> columns, Optional<String> dedupeBy) {
    public static UniqueKey of(Mapping config) {
        var key = new UniqueKey(config.texts("unique_key"), config.text("dedupe_by"));
        if (key.columns.isEmpty() && key.dedupeBy.isPresent()) {
            throw new WarehouseException(config.locationOf("dedupe_by"), "dedupe_by needs a unique_key", "add one");
        }
        return key;
    }
}
