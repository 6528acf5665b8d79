package dev.sqlwarehouse.lineage;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.analysis.lineage.ColumnId;
import dev.sqlwarehouse.analysis.lineage.Origin;
import dev.sqlwarehouse.analysis.lineage.Projection;
import dev.sqlwarehouse.analysis.lineage.QueryTracer;
import dev.sqlwarehouse.analysis.lineage.QueryWords;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.NodeLogic;
import dev.sqlwarehouse.stored.StoredText;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Traces one version of a project, so that each node can be compared with its other version column by column. */
public final class LogicTracer {
    private final Function<String, Optional<NodeLogic>> versions;
    private final Function<String, Optional<TracedLogic>> given;
    private final Function<String, Optional<String>> fillers;
    private final Map<String, String> laterIds;
    private final Map<String, TracedLogic> traced = new HashMap<>();

    /**
     * A node without a version counts as a table that never changes. One that is {@code given} is not traced again. A source
     * stands for the node that {@code fillers} names. A node's id counts as the later one that it has been renamed to.
     */
    public LogicTracer(
            Function<String, Optional<NodeLogic>> versions,
            Function<String, Optional<TracedLogic>> given,
            Function<String, Optional<String>> fillers,
            Map<String, String> laterIds) {
        this.laterIds = laterIds;
        this.versions = versions;
        this.given = given;
        this.fillers = fillers;
    }

    public TracedLogic of(String id) {
        TracedLogic known = traced.get(id);
        if (known == null) {
            // Versions from different times may form a cycle.
            traced.put(id, whole(id, Origin.mix(0, laterIds.getOrDefault(id, id)), 0));
            known = given.apply(id)
                    .or(() -> versions.apply(id).map(version -> trace(id, version)))
                    .orElse(requireNonNull(traced.get(id)));
            traced.put(id, known);
        }
        return known;
    }

    /** Returns a digest of a node's own SQL, without comments and layout where it has its queries. */
    public static long wordsOf(NodeLogic version) {
        return version.verbatim()
                ? version.queries().stream()
                        .map(query -> new QueryWords(query).all())
                        .reduce(0L, Origin::mix, Origin::mix)
                : Origin.mix(0, version.sql());
    }

    private TracedLogic trace(String id, NodeLogic written) {
        NodeLogic version = written.reading(laterIds);
        Map<String, TracedLogic> inputs = new TreeMap<>();
        written.inputs()
                .forEach((input, table) -> inputs.put(
                        laterIds.getOrDefault(input, input),
                        fillers.apply(input)
                                .map(this::of)
                                .orElseGet(() -> table.isEmpty() ? of(input) : whole(input, Origin.mix(0, table), 0))));
        long words = wordsOf(version);
        long everything =
                inputs.values().stream().mapToLong(TracedLogic::result).reduce(words, Origin::mix);
        if (!version.verbatim() || version.shapedByHooks()) {
            return whole(id, Origin.mix(everything, version.settings() + version.surroundings()), words);
        }
        QueryTracer.Trace trace = queries(id, version, inputs);
        Projection result = trace.result();
        String meaning = version.meaning(name -> result.originOf(ColumnLineage.lowerCase(name))
                .filter(origin -> !origin.isUnknown())
                .map(origin -> "#" + origin.logic())
                .orElse(name));
        Origin rows = version.deciding().stream()
                .map(name -> name.equals(NodeLogic.ALL)
                        ? result.wholeRow()
                        : result.originOf(ColumnLineage.lowerCase(name)).orElse(Origin.UNKNOWN))
                .sorted(Comparator.comparingLong(Origin::logic))
                .reduce(result.rows(), Origin::or)
                .through(meaning);
        // An input that no query reads may still be what the node waits for.
        long rowLogic = inputs.entrySet().stream()
                .filter(input ->
                        version.queries().stream().noneMatch(query -> query.contains(StoredText.name(input.getKey()))))
                .mapToLong(input -> input.getValue().result())
                .reduce(rows.isUnknown() ? Origin.mix(everything, meaning) : rows.logic(), Origin::mix);
        Set<ColumnId> used = new HashSet<>(trace.named());
        used.addAll(result.wholeRow().or(rows).inputs());
        return new TracedLogic(
                asTable(id, version, result, everything, rowLogic),
                words,
                trace.named().stream()
                        .filter(column -> inputs.containsKey(column.node()))
                        .mapToLong(column -> Origin.mix(
                                requireNonNull(inputs.get(column.node())).logicOf(column.column()), column.column()))
                        .sum(),
                used);
    }

    private static QueryTracer.Trace queries(String id, NodeLogic version, Map<String, TracedLogic> inputs) {
        Map<Relation, Projection> tables = new HashMap<>();
        inputs.forEach((input, logic) ->
                tables.merge(nameOf(input), under(input, logic.table()), (one, other) -> Projection.UNKNOWN));
        QueryTracer.Trace first = QueryTracer.traceLogic(version.queries().get(0), tables);
        if (version.queries().size() == 1) {
            return first;
        }
        tables.put(nameOf(NodeLogic.SELF), under(id, first.result()));
        QueryTracer.Trace later = QueryTracer.traceLogic(version.queries().get(1), tables);
        Projection both = first.result().unitedByName(later.result());
        // Over many runs, a value that is read back from the table may get into any column.
        boolean feedsBack = later.result().wholeRow().inputs().stream()
                .anyMatch(column -> column.node().equals(id));
        Set<ColumnId> named = new HashSet<>(first.named());
        named.addAll(later.named());
        return new QueryTracer.Trace(feedsBack ? both.decidedBy(both.wholeRow()) : both, named);
    }

    private static Relation nameOf(String id) {
        return new Relation("", id).lowerCase();
    }

    private static Projection asTable(String id, NodeLogic version, Projection result, long everything, long rows) {
        BiFunction<String, Origin, Origin> known =
                (name, origin) -> column(id, name, origin.isUnknown() ? Origin.mix(everything, name) : origin.logic());
        // Such a table also has columns that the query has lost, and a snapshot's own.
        NodeLogic.Traits traits = version.traits();
        Optional<Function<String, Origin>> unlisted = result.unlisted().isEmpty() && traits.keepsHistory()
                ? Optional.of(Origin.NO_COLUMN::through)
                : result.unlisted();
        return new Projection(
                result.fields().stream()
                        .map(field -> new Projection.Field(field.name(), known.apply(field.name(), field.origin())))
                        .toList(),
                unlisted.map(origin -> name -> known.apply(name, origin.apply(name))),
                result.positional() && !traits.keepsHistory() && !traits.contractSetsOrder(),
                new Origin(Origin.Kind.COMPUTED, Set.of(), rows));
    }

    /** Returns this logic with its columns as those of the given node. */
    private static Projection under(String id, Projection table) {
        BiFunction<String, Origin, Origin> own =
                (name, origin) -> origin.isUnknown() ? origin : column(id, name, origin.logic());
        return new Projection(
                table.fields().stream()
                        .map(field -> new Projection.Field(field.name(), own.apply(field.name(), field.origin())))
                        .toList(),
                table.unlisted().map(origin -> name -> own.apply(name, origin.apply(name))),
                table.positional(),
                table.rows());
    }

    private static TracedLogic whole(String id, long logic, long words) {
        return new TracedLogic(
                new Projection(
                        List.of(),
                        Optional.of(name -> column(id, name, Origin.mix(logic, name))),
                        false,
                        new Origin(Origin.Kind.COMPUTED, Set.of(), logic)),
                words,
                0,
                Set.of());
    }

    private static Origin column(String id, String name, long logic) {
        return new Origin(Origin.Kind.COPIED, Set.of(new ColumnId(id, name)), logic);
    }

    /** Returns the id that each renamed node has now, by the one that it had. */
    public static Map<String, String> laterIds(Manifest manifest) {
        Map<String, String> ids = new HashMap<>();
        manifest.nodes()
                .values()
                .forEach(node -> node.info()
                        .config()
                        .renamedFrom()
                        .map(former -> node.id().substring(0, node.id().lastIndexOf('.') + 1) + former)
                        .filter(former -> !manifest.nodes().containsKey(former))
                        .ifPresent(former -> ids.put(former, node.id())));
        return ids;
    }
}
