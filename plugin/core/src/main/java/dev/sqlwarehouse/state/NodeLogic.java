package dev.sqlwarehouse.state;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Definition;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.Surroundings;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.manifest.config.UniqueKey;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import dev.sqlwarehouse.stored.StoredText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Describes what a node is built from, in a form that can be stored and compared with another version column by column.
 *
 * @param sql the fingerprint of its SQL
 * @param settings the fingerprint of all else
 * @param queries with each input under its id, so that they are the same in any schema
 * @param verbatim whether they are those that run, and neither provisional nor masked
 * @param shapedByHooks whether a hook may bear on its rows
 * @param inputs by id; of a source, with the name of its table
 * @param deciding the columns by which its rows replace each other, or {@link #ALL}
 */
public record NodeLogic(
        String fingerprint,
        String sql,
        String settings,
        List<String> queries,
        boolean verbatim,
        boolean shapedByHooks,
        Map<String, String> inputs,
        Map<String, String> config,
        Set<String> deciding) {
    public static final String ALL = "*";

    /** This is what its queries call its own table, whatever that is named. */
    public static final String SELF = "${this}";

    static final String KIND = "kind";
    static final String STREAM_MODE = "mode of ";
    public static final String HOOKS = "hooks";

    /** These say where and how rows are kept, and not which. */
    private static final Set<String> DO_NOT_AFFECT_ROWS = Set.of(
            KIND,
            HOOKS,
            "alias",
            "schema",
            "target_schema",
            "grants",
            "indexes",
            "properties",
            "persist_docs",
            "contract",
            "refresh_mode",
            "refresh_key",
            "on_schema_change",
            "on_logic_change",
            "full_refresh",
            "max_deleted_percent");

    private static final List<String> NAMING_COLUMNS = List.of("unique_key", "check_cols", "updated_at", "event_time");
    private static final Pattern WORD = Pattern.compile("\\w+");
    /** These decide what becomes of the rows and columns that its table already has. */
    private static final List<String> UPKEEP = List.of("on_schema_change", "on_logic_change", "full_refresh");

    /** Holds what a version's config says of its table. The {@code kind} is absent where the version is unknown. */
    public record Traits(
            Optional<NodeKind> kind,
            boolean allowsFullRefresh,
            boolean rebuildsOnLogicChange,
            boolean consumesStreams,
            boolean contractSetsOrder) {
        public boolean keepsHistory() {
            return kind.filter(NodeKind::keepsHistory).isPresent();
        }

        /** Returns whether its rows are known to be such that they can be built again. */
        public boolean allowsRebuild() {
            return kind.isPresent() && allowsFullRefresh && !consumesStreams;
        }
    }

    /** Returns a version of which nothing is known but that it is this one. */
    public static NodeLogic unknown(String fingerprint) {
        return new NodeLogic(
                fingerprint, fingerprint, fingerprint, List.of(), false, false, Map.of(), Map.of(), Set.of());
    }

    public static NodeLogic of(Manifest manifest, Buildable node) {
        Map<String, String> inputs = new TreeMap<>();
        manifest.inputsOf(node)
                .forEach(input -> inputs.put(
                        input.id(), input instanceof Source source ? StoredText.relation(source.relation()) : ""));
        Map<String, String> names = new HashMap<>();
        inputs.keySet().forEach(id -> names.put(id, StoredText.name(id)));
        names.put(node.id(), StoredText.name(SELF));
        if (node instanceof Model model) {
            model.streams()
                    .forEach(stream -> names.put(
                            stream.id(),
                            "(select *, 'change' as __change_type from " + StoredText.name(stream.inputId()) + ")"));
        }
        Storage storage = node.storage();
        List<Hook> hooks = storage.allHooks().toList();
        Map<String, String> config = new TreeMap<>(node.info().config().effective());
        config.keySet().removeAll(Set.of("materialized", "pre_hook", "post_hook"));
        config.put(KIND, node.kind().word());
        config.putAll(node.info().definition().surroundings().described());
        if (!hooks.isEmpty()) {
            config.put(
                    HOOKS,
                    hooks.stream()
                            .map(hook -> hook.sql().portableText())
                            .distinct()
                            .collect(joining("; ")));
        }
        if (node instanceof Model model) {
            model.streams()
                    .forEach(stream -> config.put(
                            STREAM_MODE + stream.name(), stream.mode().name().toLowerCase(Locale.ROOT)));
            if (model.materialization() instanceof Materialization.Microbatch) {
                manifest.inputsOf(node).stream()
                        .filter(Source.class::isInstance)
                        .forEach(source -> source.info()
                                .config()
                                .eventTime()
                                .ifPresent(column -> config.put("event_time of " + source.name(), column)));
            }
        }
        Definition definition = node.info().definition();
        return new NodeLogic(
                definition.fingerprint(),
                definition.ofLogic(),
                definition.ofSettings(),
                (definition.isTimed()
                                ? definition.timelessQueries().stream()
                                : node.queries().stream().map(Query::sql))
                        .map(sql -> withoutIdleAliases(sql, names))
                        .toList(),
                !node.queries().isEmpty()
                        && node.queries().stream().noneMatch(Query::provisional)
                        && !manifest.secondRenderings().has(node),
                Stream.of(storage.hooks(), storage.incrementalHooks())
                        .anyMatch(some -> some.before().stream().anyMatch(manifest.shapesRowsOf(node, true))
                                || some.after().stream().anyMatch(manifest.shapesRowsOf(node, false))),
                inputs,
                config,
                deciding(node));
    }

    /** Returns what decides its rows from outside its SQL and config. */
    public String surroundings() {
        return StoredText.list(Surroundings.KEYS.stream()
                .map(key -> config.getOrDefault(key, ""))
                .toList());
    }

    /** A version that was recorded without its surroundings is taken to have had those of the node as it is now. */
    public NodeLogic assumingSurroundingsOf(Node node) {
        Surroundings now = node.info().definition().surroundings();
        if (Definition.coversSurroundings(fingerprint) || !now.mayBeAssumed()) {
            return this;
        }
        Map<String, String> more = new TreeMap<>(config);
        more.putAll(now.described());
        return new NodeLogic(fingerprint, sql, settings, queries, verbatim, shapedByHooks, inputs, more, deciding);
    }

    /** A filled hole gets its table's name as an alias. One that the query does not use would make a table's name part of its logic. */
    private static String withoutIdleAliases(Sql sql, Map<String, String> names) {
        String text = sql.fill(names);
        for (Referent table : sql.referents()) {
            String name = names.get(table.id());
            String bare = name == null ? text : text.replace(name + " as " + table.alias(), name);
            if (SqlScanner.tokens(bare).stream()
                    .noneMatch(token -> token.isName() && token.name().equalsIgnoreCase(table.tableName()))) {
                text = bare;
            }
        }
        return text;
    }

    private static Set<String> deciding(Buildable node) {
        Set<String> names = new TreeSet<>();
        Optional<UniqueKey> key = Optional.empty();
        if (node instanceof Snapshot snapshot) {
            SnapshotConfig config = snapshot.config();
            key = Optional.of(config.key());
            config.updatedAt().ifPresent(names::add);
            boolean checksAll = config.strategy() == SnapshotConfig.Strategy.CHECK
                    && config.checkColumns().isEmpty();
            names.addAll(checksAll ? List.of(ALL) : config.checkColumns());
        } else if (node instanceof Model model
                && model.materialization() instanceof Materialization.Accumulating table) {
            key = Optional.of(table.key());
            if (table instanceof Materialization.Incremental incremental
                    && !incremental.predicates().isEmpty()) {
                names.add(ALL);
            }
        }
        key.ifPresent(own -> names.addAll(own.dedupeBy().isPresent() ? List.of(ALL) : own.columns()));
        // A microbatch that reads it takes its rows by this.
        node.info().config().eventTime().ifPresent(names::add);
        return names;
    }

    public Traits traits() {
        return NodeLogicCodec.traits(config);
    }

    /** Returns the config that bears on its rows, with each deciding column described, so that its name need not count. */
    public String meaning(UnaryOperator<String> describeColumn) {
        Map<String, String> rest = new TreeMap<>(config);
        rest.keySet().removeAll(DO_NOT_AFFECT_ROWS);
        NAMING_COLUMNS.forEach(key -> rest.computeIfPresent(
                key,
                (unused, value) -> WORD.matcher(value)
                        .replaceAll(word ->
                                deciding.contains(word.group()) ? describeColumn.apply(word.group()) : word.group())));
        return traits().keepsHistory() + StoredText.map(rest);
    }

    /** Returns this logic with another version's queries, where that has the same SQL: a query may differ just by the instant of its run. */
    public NodeLogic alignedWith(NodeLogic other) {
        return sql.equals(other.sql) && !queries.isEmpty() && inputs.keySet().equals(other.inputs.keySet())
                ? new NodeLogic(
                        fingerprint,
                        sql,
                        settings,
                        other.queries,
                        other.verbatim,
                        shapedByHooks,
                        inputs,
                        config,
                        deciding)
                : this;
    }

    /** Returns this logic with renamed inputs under their new ids. */
    public NodeLogic reading(Map<String, String> laterIds) {
        Map<String, String> renamed = new TreeMap<>();
        List<String> texts = new ArrayList<>(queries);
        inputs.forEach((id, table) -> {
            String later = laterIds.getOrDefault(id, id);
            renamed.put(later, table);
            texts.replaceAll(text -> text.replace(StoredText.name(id), StoredText.name(later)));
        });
        return new NodeLogic(fingerprint, sql, settings, texts, verbatim, shapedByHooks, renamed, config, deciding);
    }

    /**
     * Returns the logic of the node's table, which also depends on what becomes of stored rows. An {@code upset} one differs
     * from any other.
     */
    public NodeLogic asStored(boolean upset) {
        Map<String, String> more = new TreeMap<>(config);
        Set<String> decisive = new TreeSet<>(deciding);
        if (traits().keepsHistory()) {
            more.put(
                    "upkeep",
                    UPKEEP.stream().map(key -> config.getOrDefault(key, "")).collect(joining(",")));
            if (traits().rebuildsOnLogicChange()) {
                decisive.add(ALL);
            }
        }
        more.put("upset", String.valueOf(upset));
        return new NodeLogic(
                fingerprint, sql, settings + upset, queries, verbatim, shapedByHooks, inputs, more, decisive);
    }

    /** Returns whether a quoted name has only changed its letter case, which lineage does not see. */
    public boolean respells(NodeLogic other) {
        Set<String> own = names();
        Set<String> theirs = other.names();
        Set<String> gone = theirs.stream()
                .filter(name -> !own.contains(name))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(toSet());
        return own.stream().anyMatch(name -> !theirs.contains(name) && gone.contains(name.toLowerCase(Locale.ROOT)));
    }

    private Set<String> names() {
        return queries.stream()
                .flatMap(query -> SqlScanner.tokens(query).stream())
                .filter(Token::isName)
                .map(Token::exactName)
                .collect(toSet());
    }
}
