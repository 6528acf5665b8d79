package dev.sqlwarehouse.lineage;

import dev.sqlwarehouse.analysis.lineage.ColumnId;
import dev.sqlwarehouse.analysis.lineage.Origin;
import dev.sqlwarehouse.analysis.lineage.Projection;
import dev.sqlwarehouse.analysis.lineage.Projection.Field;
import dev.sqlwarehouse.analysis.lineage.QueryTracer;
import dev.sqlwarehouse.analysis.lineage.QueryTracer.Trace;
import dev.sqlwarehouse.compile.render.Ephemerals;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.seed.SeedTable;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.ChangeStream;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.Seed;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.SnapshotConfig;
import dev.sqlwarehouse.manifest.config.UniqueKey;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Says, for each node, where its columns come from among those of its parents. */
public final class ColumnLineage {

    private final Manifest manifest;
    private final Map<String, List<Column>> stored;
    private final Map<String, Trace> traces = new HashMap<>();

    /** {@code stored} has, by node id, the columns that the database holds; it may be empty. */
    public ColumnLineage(Manifest manifest, Map<String, List<Column>> stored) {
        this.manifest = manifest;
        this.stored = stored;
        for (Node node : manifest.nodes().values()) {
            if (hasColumns(node)) {
                traces.put(node.id(), trace(node));
            }
        }
    }

    public static boolean hasColumns(Node node) {
        return node instanceof Source || (node instanceof Buildable && !(node instanceof Pipe));
    }

    public Projection of(String nodeId) {
        return traces.getOrDefault(nodeId, Trace.UNKNOWN).result();
    }

    public Origin originOf(ColumnId id) {
        return of(id.node()).originOf(id.column()).orElse(Origin.UNKNOWN);
    }

    /** Returns the columns that the node's SQL spells out, to whatever effect. */
    Set<ColumnId> namedBy(String nodeId) {
        return traces.getOrDefault(nodeId, Trace.UNKNOWN).named();
    }

    private Trace trace(Node node) {
        if (node instanceof Source source) {
            return new Trace(source(source), Set.of());
        }
        if (node instanceof Seed seed) {
            return new Trace(table(seed, header(seed)), Set.of());
        }
        Trace trace = query((Buildable) node);
        Projection result = trace.result();
        if (node instanceof Snapshot snapshot) {
            result = withHistory(result, snapshot);
        } else if (node instanceof Model model
                && model.materialization() instanceof Materialization.Accumulating table) {
            result = result.decidedBy(keysOf(node, table.key(), List.of(), result));
        }
        return new Trace(result, trace.named());
    }

    private Projection source(Source source) {
        return manifest.dag().parentsOf(source.id()).stream()
                .filter(traces::containsKey)
                .findFirst()
                .map(filler -> of(filler).asTable(filler))
                .orElseGet(() -> table(source, Optional.ofNullable(stored.get(source.id()))));
    }

    // A file that cannot be read is reported by the goal that loads it.
    private static Optional<List<Column>> header(Seed seed) {
        try {
            return Optional.of(
                    SeedTable.read(seed.file(), seed.info().location().path(), seed.options())
                            .columns());
        } catch (WarehouseException unreadable) {
            return Optional.empty();
        }
    }

    // YAML need not list every column.
    private static Projection table(Node node, Optional<List<Column>> all) {
        Stream<String> names = all.map(columns -> columns.stream().map(Column::name))
                .orElseGet(() -> node.info().properties().columns().stream().map(ColumnDefinition::name));
        return Projection.of(names.map(ColumnLineage::lowerCase).toList(), all.isPresent(), name -> Origin.NO_COLUMN);
    }

    static String lowerCase(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private Trace query(Buildable node) {
        Map<Relation, Projection> tables = inputsOf(node);
        List<Query> queries =
                node.queries().stream().filter(query -> !query.provisional()).toList();
        if (queries.isEmpty()) {
            return Trace.UNKNOWN;
        }
        Trace first = QueryTracer.trace(queries.get(0).body().text(), tables);
        if (queries.size() == 1) {
            return first;
        }
        tables.put(nameInSql(node), first.result());
        Trace later = QueryTracer.trace(queries.get(1).body().text(), tables);
        Set<ColumnId> named = new HashSet<>(first.named());
        named.addAll(later.named());
        return new Trace(first.result().unitedByName(later.result()), named);
    }

    private Map<Relation, Projection> inputsOf(Node node) {
        Map<Relation, Projection> tables = new HashMap<>();
        for (String id : node.info().parents()) {
            if (traces.containsKey(id)) {
                Relation name = nameInSql(manifest.node(id));
                // Two inputs may differ only in catalog or letter case, or be a source and what fills it.
                tables.merge(name, of(id).asTable(id), (one, other) -> Projection.UNKNOWN);
            }
        }
        for (ChangeStream stream : node instanceof Model model ? model.streams() : List.<ChangeStream>of()) {
            Projection input = of(stream.inputId()).asTable(stream.inputId());
            tables.put(
                    stream.placeholder().lowerCase(),
                    input.plus(List.of(new Field("__change_type", Origin.NO_COLUMN))));
        }
        return tables;
    }

    private static Relation nameInSql(Node node) {
        if (node instanceof Buildable built && built.isEphemeral()) {
            return Ephemerals.cte(node.name()).lowerCase();
        }
        Relation relation = node instanceof Source source ? source.relation() : ((Buildable) node).relation();
        return new Relation(relation.schema(), relation.name()).lowerCase();
    }

    private static Projection withHistory(Projection result, Snapshot snapshot) {
        SnapshotConfig config = snapshot.config();
        boolean checksAll = config.strategy() == SnapshotConfig.Strategy.CHECK
                && config.checkColumns().isEmpty();
        Origin versions = checksAll
                ? result.wholeRow()
                : keysOf(
                        snapshot,
                        config.key(),
                        Stream.concat(config.updatedAt().stream(), config.checkColumns().stream())
                                .toList(),
                        result);
        return result.decidedBy(versions)
                .plus(config.meta().all().stream()
                        .filter(name -> !name.equals(config.meta().isDeleted())
                                || config.hardDeletes() == SnapshotConfig.HardDeletes.NEW_RECORD)
                        .map(name -> new Field(lowerCase(name), versions))
                        .toList());
    }

    /** Returns the columns by which rows replace each other. */
    private static Origin keysOf(Node node, UniqueKey key, List<String> more, Projection result) {
        Function<String, Stream<String>> names = text -> Stream.concat(
                Stream.of(lowerCase(text)).filter(result.names()::contains),
                SqlScanner.tokens(text).stream()
                        .filter(token -> token.isName() && !token.text().matches("(?i)asc|desc|nulls|first|last"))
                        .map(Token::name));
        return Origin.computedFrom(Stream.of(
                        key.columns().stream(),
                        key.dedupeBy().stream(),
                        node.info().config().eventTime().stream(),
                        more.stream())
                .flatMap(Function.identity())
                .flatMap(names)
                .flatMap(name -> result.originOf(name).stream())
                .toList());
    }
}
