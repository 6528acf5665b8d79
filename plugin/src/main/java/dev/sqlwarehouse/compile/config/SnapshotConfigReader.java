package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.manifest.config.SnapshotConfig.HardDeletes;
import dev.sqlwarehouse.manifest.config.SnapshotConfig.MetaColumns;
import dev.sqlwarehouse.manifest.config.SnapshotConfig.Strategy;
import dev.sqlwarehouse.manifest.config.UniqueKey;
import dev.sqlwarehouse.project.value.Mapping;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a snapshot's configuration. */
public final class SnapshotConfigReader {
    static final List<String> KEYS = List.of(
            "unique_key",
            "dedupe_by",
            "strategy",
            "check_cols",
            "updated_at",
            "hard_deletes",
            "invalidate_hard_deletes",
            "dbt_valid_to_current",
            "snapshot_meta_column_names",
            "target_schema",
            "max_deleted_percent",
            "time_zone",
            "refresh_interval");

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
        String key = "snapshot_meta_column_names";
        Mapping renamed = config.mapping(key).allowOnly(key, MetaColumns.DEFAULT.all());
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
