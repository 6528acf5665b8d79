package dev.sqlwarehouse.materialize.dynamic;

import dev.sqlwarehouse.analysis.refresh.Formula;
import dev.sqlwarehouse.analysis.refresh.Split;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Seed;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.stored.StoredText;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The output column by which a dynamic table is refreshed, and for each input that has it, its SQL over a row {@code r}. */
record RefreshKey(Column column, Map<String, String> byInputId) {
    /** Prefers the column that covers most inputs, then one that the query groups by, then one that looks like an id. */
    static Optional<RefreshKey> choose(
            BuildTarget target,
            Optional<String> declared,
            List<Split> splits,
            List<Column> outputs,
            List<Node> inputs,
            ChangeDetectors feeds) {
        if (declared.isPresent()) {
            Column column = target.columnsNamed("refresh_key", List.of(declared.get()), outputs)
                    .get(0);
            Map<Relation, Split.InputKey> keyed = new HashMap<>();
            inputs.forEach(input ->
                    keyed.put(Upstream.relationOf(input), new Split.InputKey(column.name(), Formula.IDENTITY)));
            splits.stream()
                    .filter(split -> split.column().equalsIgnoreCase(column.name()))
                    .forEach(split -> keyed.putAll(split.keyed()));
            return Optional.of(bind(target, new Split(column.name(), keyed, true), outputs, inputs, feeds)
                    .orElseThrow(() -> target.refusal(
                            "refresh_key",
                            "no input has a column '" + column.name() + "' of the same kind of type as the query's",
                            "name a column that the query takes from its inputs, or remove refresh_key")));
        }
        Comparator<Split> preference = Comparator.<Split>comparingLong(split -> inputs.stream()
                        .filter(input ->
                                !(input instanceof Seed) && split.keyed().containsKey(Upstream.relationOf(input)))
                        .count())
                .thenComparing(Split::structural)
                .thenComparing(split -> split.column().matches("(.*_)?(id|key|pk)"));
        return splits.stream()
                .sorted(preference.reversed())
                .flatMap(split -> bind(target, split, outputs, inputs, feeds).stream())
                .findFirst();
    }

    private static Optional<RefreshKey> bind(
            BuildTarget target, Split split, List<Column> outputs, List<Node> inputs, ChangeDetectors feeds) {
        Optional<Column> column = Column.find(outputs, split.column());
        Map<String, String> byInputId = new TreeMap<>();
        for (Node input : inputs) {
            Split.InputKey key = split.keyed().get(Upstream.relationOf(input));
            Optional<Column> own = key == null ? Optional.empty() : Column.find(feeds.columnsOf(input), key.column());
            if (key != null && own.isPresent() && column.isPresent()) {
                String sql = key.formula().of("r." + target.dialect().name(own.get()));
                SqlType type = key.formula().isIdentity()
                        ? own.get().type()
                        : target.bench()
                                .describe("select " + sql + " as k from "
                                        + target.dialect().name(Upstream.relationOf(input)) + " as r")
                                .get(0)
                                .type();
                if (comparesExactly(type, column.get().type())) {
                    byInputId.put(input.id(), sql);
                }
            }
        }
        return column.filter(found -> !byInputId.isEmpty()).map(found -> new RefreshKey(found, byInputId));
    }

    // Across kinds, equality converts: '01' may equal 1. Floats and nested types have no equality to rely on.
    private static boolean comparesExactly(SqlType one, SqlType other) {
        boolean dependable = !(one instanceof SqlType.Floating || one instanceof SqlType.Other)
                || one.standardName().equalsIgnoreCase("uuid");
        return dependable
                && (one.equals(other)
                        || (one.getClass() == other.getClass()
                                && (one instanceof SqlType.Whole || one instanceof SqlType.Text)));
    }

    Optional<String> of(Node input) {
        return Optional.ofNullable(byInputId.get(input.id()));
    }

    /** Part of a stored fingerprint. */
    String stored() {
        return "RefreshKey[column=" + StoredText.column(column) + ", byInputId=" + StoredText.map(byInputId) + "]";
    }
}
