package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.manifest.config.SnapshotConfig.HardDeletes;
import dev.sqlwarehouse.manifest.config.SnapshotConfig.MetaColumns;
import dev.sqlwarehouse.manifest.config.SnapshotConfig.Strategy;
import dev.sqlwarehouse.manifest.config.UniqueKey;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a snapshot's configuration. */
public final class SnapshotConfigReader {
    private static final Keys META_COLUMNS = Keys.of("snapshot_meta_column_names")
            .and(MetaColumns.DEFAULT.all().stream()
                    .map(name -> Key.text(name, "Another name for this column"))
                    .toList());
    static final List<Key> KEYS = List.of(
            NodeConfigReader.UNIQUE_KEY,
            NodeConfigReader.DEDUPE_BY,
            Key.choice("strategy", Strategy.class, "How a changed row is told"),
            Key.texts("check_cols", "The columns that the check strategy compares, or all"),
            Key.text("updated_at", "The column that dates a version"),
            Key.choice("hard_deletes", HardDeletes.class, "What becomes of a row that is gone; ignore by default"),
            Key.flag("invalidate_hard_deletes", "dbt's older way to write hard_deletes: invalidate"),
            Key.text("dbt_valid_to_current", "SQL for the end of a current version, in place of NULL"),
            Key.of(META_COLUMNS.owner(), META_COLUMNS, "Other names for the columns that a snapshot adds"),
            Key.text("target_schema", "The exact schema, shared by all who run the project"),
            Key.of("max_deleted_percent", Shape.Plain.PERCENTAGE, "Refuses a run in which more of the rows are gone"),
            Key.text("time_zone", "The zone of the table's times, such as Asia/Shanghai"),
            NodeConfigReader.REFRESH_INTERVAL);

    private SnapshotConfigReader() {}

    public static SnapshotConfig read(Mapping config) {
        UniqueKey key = NodeConfigReader.uniqueKey(config);
        if (key.columns().isEmpty()) {
            throw needs(config, "a unique_key", "unique_key=\"id\"");
        }
        Strategy strategy = config.choice("strategy", Strategy.class)
                .orElseThrow(() -> needs(config, "a strategy", "strategy=\"check\" or strategy=\"timestamp\""));
        List<String> checked = config.texts("check_cols");
        if (strategy == Strategy.CHECK && checked.isEmpty()) {
            throw needs(
                    config, "check_cols with the check strategy", "check_cols=[\"a\", \"b\"] or check_cols=\"all\"");
        }
        if (strategy == Strategy.TIMESTAMP && config.text("updated_at").isEmpty()) {
            throw needs(config, "updated_at with the timestamp strategy", "updated_at=\"column\"");
        }
        boolean all = checked.size() == 1 && checked.get(0).equalsIgnoreCase("all");
        return new SnapshotConfig(
                key,
                strategy,
                all ? List.of() : checked,
                config.text("updated_at"),
                hardDeletes(config),
                config.text("dbt_valid_to_current"),
                metaColumns(config),
                config.percentage("max_deleted_percent"),
                config.text("time_zone").map(name -> zone(config, name)));
    }

    private static MetaColumns metaColumns(Mapping config) {
        String key = META_COLUMNS.owner();
        Mapping renamed = META_COLUMNS.check(config.mapping(key));
        List<String> names = MetaColumns.DEFAULT.all().stream()
                .map(name -> renamed.text(name).orElse(name))
                .toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw config.invalid(key, "give each column its own name");
        }
        return new MetaColumns(names.get(0), names.get(1), names.get(2), names.get(3), names.get(4));
    }

    private static HardDeletes hardDeletes(Mapping config) {
        Optional<HardDeletes> mode = config.choice("hard_deletes", HardDeletes.class);
        Optional<HardDeletes> legacy = config.flag("invalidate_hard_deletes")
                .map(invalidate -> invalidate ? HardDeletes.INVALIDATE : HardDeletes.IGNORE);
        if (mode.isPresent() && legacy.isPresent() && !mode.equals(legacy)) {
            throw new WarehouseException(
                    config.locationOf("hard_deletes"),
                    "hard_deletes contradicts invalidate_hard_deletes at "
                            + config.locationOf("invalidate_hard_deletes"),
                    "use only hard_deletes");
        }
        return mode.or(() -> legacy).orElse(HardDeletes.IGNORE);
    }

    private static WarehouseException needs(Mapping config, String what, String example) {
        return new WarehouseException(
                config.location(), "a snapshot needs " + what, "add " + example + " to its <@config/>");
    }

    private static ZoneId zone(Mapping config, String name) {
        if (!ZoneId.getAvailableZoneIds().contains(name)) {
            throw config.invalid(
                    "time_zone",
                    Spelling.suggest(name, ZoneId.getAvailableZoneIds(), "use a name such as Asia/Shanghai"));
        }
        return ZoneId.of(name);
    }
}
