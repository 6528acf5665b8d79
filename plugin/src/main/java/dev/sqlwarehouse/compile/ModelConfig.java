package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Mapping;
import java.util.List;
import java.util.Optional;

/** Reads a model's configuration. */
final class ModelConfig {
    static final List<String> KEYS = List.of(
            "materialized",
            "unique_key",
            "dedupe_by",
            "incremental_strategy",
            "on_schema_change",
            "merge_update_columns",
            "merge_exclude_columns",
            "full_refresh");

    enum Kind {
        VIEW,
        TABLE,
        EPHEMERAL,
        INCREMENTAL
    }

    private ModelConfig() {}

    static Kind kind(Mapping config) {
        return config.choice("materialized", Kind.class).orElse(Kind.VIEW);
    }

    static Materialization read(Mapping config) {
        // Read for every kind, so that a wrong value is refused wherever it stands.
        Optional<Materialization.Strategy> strategy =
                config.choice("incremental_strategy", Materialization.Strategy.class);
        Materialization.OnSchemaChange onSchemaChange = config.choice(
                        "on_schema_change", Materialization.OnSchemaChange.class)
                .orElse(Materialization.OnSchemaChange.FAIL);
        Optional<Boolean> fullRefresh = config.flag("full_refresh");
        return switch (kind(config)) {
            case VIEW -> new Materialization.View();
            case TABLE -> new Materialization.Table();
            case EPHEMERAL -> new Materialization.Ephemeral();
            case INCREMENTAL -> incremental(config, strategy, onSchemaChange, fullRefresh);
        };
    }

    private static Materialization incremental(
            Mapping config,
            Optional<Materialization.Strategy> written,
            Materialization.OnSchemaChange onSchemaChange,
            Optional<Boolean> fullRefresh) {
        UniqueKey key = UniqueKey.of(config);
        Materialization.Strategy strategy = written.orElse(
                key.columns().isEmpty() ? Materialization.Strategy.APPEND : Materialization.Strategy.MERGE);
        if (strategy != Materialization.Strategy.APPEND && key.columns().isEmpty()) {
            throw new WarehouseException(
                    config.locationOf("incremental_strategy"),
                    "the strategy " + strategy + " needs a unique_key",
                    "add one, or use incremental_strategy=\"append\"");
        }
        List<String> update = config.texts("merge_update_columns");
        List<String> exclude = config.texts("merge_exclude_columns");
        String listed = update.isEmpty() ? "merge_exclude_columns" : "merge_update_columns";
        if (!update.isEmpty() && !exclude.isEmpty()) {
            throw new WarehouseException(
                    config.locationOf(listed),
                    "merge_update_columns and merge_exclude_columns are both set",
                    "keep one");
        }
        if (strategy != Materialization.Strategy.MERGE && update.size() + exclude.size() > 0) {
            throw new WarehouseException(
                    config.locationOf(listed),
                    listed + " has no effect with the strategy " + strategy,
                    "remove it, or merge");
        }
        return new Materialization.Incremental(strategy, key, onSchemaChange, update, exclude, fullRefresh);
    }
}
