package dev.sqlwarehouse.analysis.lineage;

import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.analysis.tree.QueryParser;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Token;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows a query's columns back to those of the tables that it reads. */
public final class QueryTracer {
    private static final int MOST_RECURSIONS = 50;

    /** {@code named} are the columns that the query spells out anywhere, even to no effect on its result. */
    public record Trace(Projection result, Set<ColumnId> named) {
        public static final Trace UNKNOWN = new Trace(Projection.UNKNOWN, Set.of());
    }

    private final Map<Relation, Projection> tables;
    private final Map<String, Projection> ctes;
    private final Set<ColumnId> named;

    private final Optional<QueryWords> words;

    private QueryTracer(
            Map<Relation, Projection> tables,
            Map<String, Projection> ctes,
            Set<ColumnId> named,
            Optional<QueryWords> words) {
        this.words = words;
        this.tables = tables;
        this.ctes = ctes;
        this.named = named;
    }

    /** The tables' names are in lower case and have no catalog; one that is read by a bare name has no schema. */
    public static Trace trace(String sql, Map<Relation, Projection> tables) {
        var tracer = new QueryTracer(tables, Map.of(), new HashSet<>(), Optional.empty());
        return new Trace(tracer.query(QueryParser.parse(sql), Optional.empty()), tracer.named);
    }

    /**
     * Traces a query together with each origin's {@link Origin#logic}. Two queries give a column the same values if its logic
     * is equal and known in both, and so is that of their rows.
     */
    public static Trace traceLogic(String sql, Map<Relation, Projection> tables) {
        var words = new QueryWords(sql);
        var tracer = new QueryTracer(tables, Map.of(), new HashSet<>(), Optional.of(words));
        Block query = QueryParser.parse(sql);
        return new Trace(
                tracer.query(query, Optional.empty())
                        .decidedBy(Origin.NO_COLUMN.through(words.outsideSelectLists(query))),
                tracer.named);
    }

    boolean tracesLogic() {
        return words.isPresent();
    }

    /** A copy has the logic of what it copies. */
    Origin spelled(Expr expression, Origin origin) {
        return expression.bare() instanceof Expr.Name
                ? origin
                : words.map(text -> origin.through(text.in(expression.span()))).orElse(origin);
    }

    static List<String> names(List<Token> written) {
        return written.stream().map(Token::name).toList();
    }

    Origin noteNamed(Origin origin) {
        named.addAll(origin.inputs());
        return origin;
    }

    Projection table(From.Table table) {
        Relation name = new Relation(table.relation().schema(), table.relation().name()).lowerCase();
        Projection cte = name.schema().isEmpty() ? ctes.get(name.name()) : null;
        return cte != null ? cte : tables.getOrDefault(name, Projection.UNKNOWN);
    }

    Projection query(Block block, Optional<ColumnScope> outer) {
        if (block instanceof Block.With with) {
            QueryTracer inner = this;
            for (Block.Cte cte : with.ctes()) {
                inner = inner.with(cte, inner.cte(cte, with.recursive(), outer));
            }
            return inner.query(with.body(), outer);
        }
        if (block instanceof Block.Select select) {
            return new SelectTracer(this, select, outer).trace(List.of(), false);
        }
        if (block instanceof Block.Ordered ordered) {
            return ordered(ordered, outer);
        }
        if (block instanceof Block.SetOperation set) {
            return combine(query(set.left(), outer), set, query(set.right(), outer));
        }
        return block instanceof Block.Values values
                ? values(values, new ValueTracer(this, ColumnScope.within(outer), Map.of()))
                : Projection.UNKNOWN;
    }

    private Projection ordered(Block.Ordered ordered, Optional<ColumnScope> outer) {
        // The order of a nested query shows in what reads it, such as string_agg or row_number() over ().
        boolean counts = ordered.limit().isPresent()
                || words.filter(text -> !text.endsWith(ordered.span())).isPresent();
        var apart = new ValueTracer(this, ColumnScope.within(outer), Map.of());
        Origin limit = apart.computedFrom(ordered.limit().stream().toList());
        if (ordered.body() instanceof Block.Select select) {
            return new SelectTracer(this, select, outer)
                    .trace(ordered.keys(), counts)
                    .decidedBy(limit);
        }
        Projection result = query(ordered.body(), outer);
        boolean sortsByQuery = ordered.keys().stream().flatMap(Expr::within).anyMatch(Expr.Subquery.class::isInstance);
        return counts ? result.decidedBy(result.wholeRow().or(sortsByQuery ? Origin.UNKNOWN : limit)) : result;
    }

    private QueryTracer with(Block.Cte cte, Projection columns) {
        Map<String, Projection> more = new HashMap<>(ctes);
        more.put(cte.name().name(), columns);
        return new QueryTracer(tables, more, named, words);
    }

    private Projection cte(Block.Cte cte, boolean recursive, Optional<ColumnScope> outer) {
        List<String> aliases = names(cte.columns());
        if (!recursive || !(cte.query() instanceof Block.SetOperation union)) {
            return query(cte.query(), outer).renamed(aliases);
        }
        // Each round can only add inputs, so the origins settle.
        Projection settled = query(union.left(), outer).renamed(aliases);
        for (int round = 0; round < MOST_RECURSIONS; round++) {
            Projection next = with(cte, settled).query(union, outer).renamed(aliases);
            if (next.hasInputsOf(settled)) {
                // Over enough rounds, any column's logic may get into any other.
                return tracesLogic() ? next.decidedBy(next.wholeRow()) : next;
            }
            settled = next;
        }
        return Projection.UNKNOWN;
    }

    private static Projection combine(Projection left, Block.SetOperation set, Projection right) {
        if (!set.operator().is("union")) {
            return left.decidedBy(left.wholeRow().or(right.wholeRow()).or(right.rows()));
        }
        Projection united = set.byName() ? left.unitedByName(right) : left.unitedByPosition(right);
        return set.keepsDuplicates() ? united : united.decidedBy(united.wholeRow());
    }

    private static Projection values(Block.Values values, ValueTracer tracer) {
        return values.rows().stream()
                .map(cells -> cells.stream()
                        .map(cell -> new Projection.Field("", tracer.computedFrom(List.of(cell))))
                        .toList())
                .map(fields -> new Projection(fields, Optional.empty(), true, Origin.NO_COLUMN))
                .reduce(Projection::unitedByPosition)
                .orElse(Projection.UNKNOWN);
    }
}
