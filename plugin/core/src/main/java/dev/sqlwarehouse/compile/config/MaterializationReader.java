package dev.sqlwarehouse.compile.config;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.Materialization.OnLogicChange;
import dev.sqlwarehouse.manifest.config.Materialization.OnSchemaChange;
import dev.sqlwarehouse.manifest.config.Materialization.Strategy;
import dev.sqlwarehouse.manifest.config.Materialization.Upkeep;
import dev.sqlwarehouse.manifest.config.UniqueKey;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.List;
import java.util.Optional;

/** Reads how a model is kept. */
public record MaterializationReader(Mapping config, boolean readsStreams) {
    static final List<Key> KEYS = List.of(
            Key.choice("materialized", Kind.class, "How the model is kept; a view by default"),
            NodeConfigReader.UNIQUE_KEY,
            NodeConfigReader.DEDUPE_BY,
            Key.choice(
                    "incremental_strategy", Strategy.class, "merge where there is a unique_key, and otherwise append"),
            Key.choice(
                    "on_schema_change",
                    OnSchemaChange.class,
                    "What to do when the query's columns change; fail by default"),
            Key.choice("on_logic_change", OnLogicChange.class, "What to do when the SQL changes; warn by default"),
            Key.texts("merge_update_columns", "The only columns that a merge updates"),
            Key.texts("merge_exclude_columns", "The columns that a merge leaves alone"),
            Key.texts("incremental_predicates", "Conditions that narrow the stored rows that a key is looked for in"),
            Key.flag("full_refresh", "false keeps the table even under -DfullRefresh"),
            Key.choice("batch_size", Materialization.BatchSize.class, "The length of a microbatch"),
            Key.text("begin", "The date of the first microbatch"),
            Key.count("lookback", 0, "How many earlier microbatches are done again; 1 by default"),
            Key.texts("refresh_key", "The column by which a dynamic table is refreshed"),
            Key.choice(
                    "refresh_mode",
                    Materialization.RefreshMode.class,
                    "How a dynamic table is refreshed; auto by default"),
            NodeConfigReader.REFRESH_INTERVAL);

    public enum Kind {
        VIEW,
        TABLE,
        EPHEMERAL,
        INCREMENTAL,
        DYNAMIC
    }

    public static Kind kind(Mapping config) {
        return config.choice("materialized", Kind.class).orElse(Kind.VIEW);
    }

    public Materialization read() {
        // Read for every kind, so that a wrong value is refused wherever it stands.

        Optional<Strategy> strategy = config.choice("incremental_strategy", Strategy.class);
        var upkeep = new Upkeep(
                config.choice("on_schema_change", OnSchemaChange.class).orElse(OnSchemaChange.FAIL),
                config.choice("on_logic_change", OnLogicChange.class).orElse(OnLogicChange.WARN),
                // Consumed changes cannot be read again.
                config.flag("full_refresh").or(() -> readsStreams ? Optional.of(false) : Optional.empty()));
        boolean microbatch = strategy.equals(Optional.of(Strategy.MICROBATCH));
        if (readsStreams && (kind(config) != Kind.INCREMENTAL || microbatch)) {
            throw refusal(
                    "materialized",
                    "only an incremental model that merges, appends or deletes and inserts can read a stream",
                    "set materialized=\"incremental\"");
        }
        boolean byKey = !microbatch
                && !strategy.equals(Optional.of(Strategy.APPEND))
                && !config.texts("unique_key").isEmpty();
        if (kind(config) == Kind.INCREMENTAL
                && !byKey
                && !config.texts("incremental_predicates").isEmpty()) {
            throw refusal(
                    "incremental_predicates",
                    "incremental_predicates have an effect only where rows are merged, or deleted and inserted, by a unique_key",
                    "remove them, or filter in the query");
        }
        return switch (kind(config)) {
            case VIEW -> new Materialization.View();
            case TABLE -> new Materialization.Table();
            case EPHEMERAL -> new Materialization.Ephemeral();
            // Any one column of a valid key is a valid key too.
            case DYNAMIC ->
                new Materialization.Dynamic(
                        config.texts("refresh_key").stream().findFirst(),
                        config.choice("refresh_mode", Materialization.RefreshMode.class)
                                .orElse(Materialization.RefreshMode.AUTO));
            case INCREMENTAL -> microbatch ? microbatch(upkeep) : incremental(strategy, upkeep);
        };
    }

    private Materialization microbatch(Upkeep upkeep) {
        return new Materialization.Microbatch(
                config.requiredText("event_time"),
                config.choice("batch_size", Materialization.BatchSize.class)
                        .orElseThrow(() -> config.missing("batch_size")),
                config.instant("begin").orElseThrow(() -> config.missing("begin")),
                config.count("lookback", 0).orElse(1),
                NodeConfigReader.uniqueKey(config),
                upkeep);
    }

    private Materialization incremental(Optional<Strategy> written, Upkeep upkeep) {
        UniqueKey key = NodeConfigReader.uniqueKey(config);
        Strategy strategy = written.orElse(key.columns().isEmpty() ? Strategy.APPEND : Strategy.MERGE);
        if (strategy != Strategy.APPEND && key.columns().isEmpty()) {
            throw refusal(
                    "incremental_strategy",
                    "the strategy " + strategy + " needs a unique_key",
                    "add one, or use incremental_strategy=\"append\"");
        }

        List<String> update = config.texts("merge_update_columns");
        List<String> exclude = config.texts("merge_exclude_columns");
        String listed = update.isEmpty() ? "merge_exclude_columns" : "merge_update_columns";
        if (!update.isEmpty() && !exclude.isEmpty()) {
            throw refusal(listed, "merge_update_columns and merge_exclude_columns are both set", "keep one");
        }
        if (strategy != Strategy.MERGE && update.size() + exclude.size() > 0) {
            throw refusal(listed, listed + " has no effect with the strategy " + strategy, "remove it, or merge");
        }
        return new Materialization.Incremental(
                strategy,
                key,
                config.get("merge_update_columns")
                        .filter(given -> exclude.isEmpty())
                        .map(given -> update),
                exclude,
                config.texts("incremental_predicates"),
                upkeep);
    }

    private WarehouseException refusal(String key, String cause, String fix) {
        return new WarehouseException(config.locationOf(key), cause, fix);
    }
}
