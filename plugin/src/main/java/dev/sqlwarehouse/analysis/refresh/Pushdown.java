package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.analysis.refresh.Shape.Block;
import dev.sqlwarehouse.analysis.refresh.Shape.Link;
import dev.sqlwarehouse.analysis.refresh.Shape.Slot;
import dev.sqlwarehouse.analysis.refresh.Shape.Term;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Follows a filter on one output column down to the tables. A table is keyed if every way to it carries the same filter:
 * the rows of one key then depend only on that table's rows with that key.
 */
final class Pushdown {
    /** The key is {@code formula} of the shape's column. */
    private record Filter(int column, Formula formula) {}

    private final IdentityHashMap<Shape, Set<Optional<Filter>>> visited = new IdentityHashMap<>();
    private final Map<Relation, Set<Optional<Split.InputKey>>> reached = new HashMap<>();
    private final List<String> obstacles = new ArrayList<>();
    private boolean structural;

    Pushdown(Shape query, int column) {
        visit(query, Optional.of(new Filter(column, Formula.IDENTITY)));
    }

    Split split(String column) {
        Map<Relation, Split.InputKey> keyed = new HashMap<>();
        reached.forEach((table, ways) -> {
            if (ways.size() == 1) {
                ways.iterator().next().ifPresent(key -> keyed.put(table, key));
            }
        });
        return new Split(column, keyed, structural);
    }

    /** What stopped the filter. */
    List<String> obstacles() {
        return obstacles;
    }

    private void visit(Shape shape, Optional<Filter> filter) {
        if (!visited.computeIfAbsent(shape, unused -> new HashSet<>()).add(filter)) {
            return;
        }
        if (shape instanceof Shape.Table table) {
            reached.computeIfAbsent(table.relation(), unused -> new HashSet<>())
                    .add(filter.map(found -> new Split.InputKey(table.columns().get(found.column()), found.formula())));
        } else if (shape instanceof Block block) {
            descend(block, filter.flatMap(found -> entry(block, found)).stream().toList());
        } else {
            boolean passes = shape instanceof Shape.Combination && shape.regular();
            if (filter.isPresent() && !passes) {
                obstacles.add(
                        shape instanceof Shape.Opaque opaque
                                ? opaque.why()
                                : "a UNION whose columns are not all known");
            }
            shape.parts()
                    .forEach(part -> visit(
                            part,
                            filter.filter(found ->
                                    passes && found.column() < part.columns().size())));
        }
    }

    /** The filter as one on the block's FROM clause. A GROUP BY needs no check, since an output is constant in its group. */
    private Optional<Term> entry(Block block, Filter filter) {
        Optional<Term> term = block.outputs().get(filter.column()).term();
        if (term.isEmpty()) {
            return Optional.empty();
        }
        Term own = term.get();
        Optional<String> obstacle = block.obstacle();
        if (block.inputs().get(own.slot().input()).optional()) {
            obstacle = obstacle.or(() -> Optional.of("a left join"));
        }
        if (!block.partitions().stream()
                .allMatch(partition -> partition.stream().anyMatch(by -> determines(by, own)))) {
            obstacle = obstacle.or(() -> Optional.of("a window or DISTINCT ON that spans keys"));
        }
        obstacle.ifPresent(obstacles::add);
        structural |= obstacle.isEmpty()
                && (!block.partitions().isEmpty() || block.groupedBy().contains(own.slot()));
        return obstacle.isPresent()
                ? Optional.empty()
                : Optional.of(new Term(own.slot(), filter.formula().after(own.formula())));
    }

    private static boolean determines(Term partitionedBy, Term key) {
        return partitionedBy.slot().equals(key.slot())
                && (partitionedBy.formula().isIdentity()
                        || partitionedBy.formula().sameAs(key.formula()));
    }

    private void descend(Block block, List<Term> entries) {
        Map<Slot, Formula> filtered = new LinkedHashMap<>();
        entries.forEach(term -> filtered.put(term.slot(), term.formula()));
        // Equal values of different types may give different results under a formula, so only a plain key is passed on.
        Predicate<Link> carries = link -> Formula.IDENTITY.equals(filtered.get(link.from()));
        for (int round = 0; round < block.links().size(); round++) {
            block.links().stream()
                    .filter(carries)
                    .toList()
                    .forEach(link -> filtered.putIfAbsent(link.to(), Formula.IDENTITY));
        }
        for (int input = 0; input < block.inputs().size(); input++) {
            int position = input;
            visit(
                    block.inputs().get(input).shape(),
                    filtered.entrySet().stream()
                            .filter(entry -> entry.getKey().input() == position)
                            .findFirst()
                            .map(entry -> new Filter(entry.getKey().column(), entry.getValue())));
        }
        for (Shape.Subquery subquery : block.subqueries()) {
            List<Term> correlated = subquery.links().stream()
                    .filter(carries)
                    .map(link -> new Term(link.to(), Formula.IDENTITY))
                    .toList();
            if (subquery.shape() instanceof Block inner && !correlated.isEmpty()) {
                descend(inner, correlated);
            } else {
                visit(subquery.shape(), Optional.empty());
            }
        }
    }
}
