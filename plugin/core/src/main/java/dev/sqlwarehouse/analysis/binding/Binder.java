package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.analysis.tree.QueryParser;
import dev.sqlwarehouse.analysis.tree.Span;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Turns a query's tree into operators. A block that it does not understand in full stays opaque, and only that block. */
public final class Binder {
    // A shared operator is printed once for each of its readers, so the SQL can grow exponentially.
    private static final int MOST_PRINTED_OPERATORS = 3000;

    private final Sql sql;
    private final OperatorFactory operators;
    private final Map<String, Operator> ctes;
    private final Map<Span, Operator> bound;
    /** Within a subquery of an expression, a block may name outer columns, and so cannot stand alone as an opaque one. */
    private final boolean enclosed;

    private Binder(
            Sql sql,
            OperatorFactory operators,
            Map<String, Operator> ctes,
            Map<Span, Operator> bound,
            boolean enclosed) {
        this.sql = sql;
        this.operators = operators;
        this.ctes = ctes;
        this.bound = bound;
        this.enclosed = enclosed;
    }

    /** Returns the root of the operators that give the query's rows, with exactly these columns. */
    public static Operator bind(Sql query, List<Column> columns, Environment environment, InputSizes inputs) {
        var operators = new OperatorFactory(environment, inputs);
        Operator root = fitted(query, columns, operators);
        var sizes = new IdentityHashMap<Operator, Long>();
        for (Operator operator : root.bottomUp()) {
            long size = 1
                    + operator.children().stream()
                            .mapToLong(child -> sizes.getOrDefault(child, 0L))
                            .sum();
            if (size > MOST_PRINTED_OPERATORS) {
                return OpaqueBlocks.whole(
                        query,
                        columns,
                        operators,
                        new Obstacle(Location.NONE, "it has too many operators", "split it into models"));
            }
            sizes.put(operator, size);
        }
        return root;
    }

    static Operator fitted(Sql query, List<Column> columns, OperatorFactory operators) {
        var binder = new Binder(query, operators, Map.of(), new HashMap<>(), false);
        Block tree = QueryParser.parse(query.text());
        try {
            refuseCollations(query.text(), tree);
            if (operators.environment().dialect().columnsDependOnRows(query.text())) {
                throw new NotUnderstood(tree, "a pivot");
            }
            Operator rows = binder.block(tree);
            List<Slot> slots = rows.outputs();
            boolean fits = slots.size() == columns.size()
                    && IntStream.range(0, slots.size())
                            .allMatch(index -> slots.get(index).label().isEmpty()
                                    || slots.get(index)
                                            .label()
                                            .equalsIgnoreCase(columns.get(index).name()));
            if (!fits) {
                throw new NotUnderstood(tree, "columns that the engine names in its own way");
            }
            return operators.converted(rows, columns);
        } catch (NotUnderstood refusal) {
            return operators.converted(new OpaqueBlocks(binder).of(tree, refusal.in(query), false), columns);
        }
    }

    // Under any other collation, values that differ may be equal, and that follows them through every later operator.
    private static void refuseCollations(String text, Block tree) {
        List<Token> tokens = SqlScanner.tokens(text);
        for (int index = 1; index < tokens.size(); index++) {
            Token name = tokens.get(index);
            if (tokens.get(index - 1).is("collate")
                    && !Set.of("c", "posix", "binary").contains(name.name())) {
                throw new NotUnderstood(
                        new Expr.Literal(new Span(name.start(), tree.span().end()), name),
                        "the collation " + name.text());
            }
        }
    }

    Sql sql() {
        return sql;
    }

    OperatorFactory operators() {
        return operators;
    }

    Names names() {
        return new Names(operators.environment().dialect());
    }

    boolean isEnclosed() {
        return enclosed;
    }

    Map<String, Operator> ctes() {
        return ctes;
    }

    Location locationOf(int offset) {
        return sql.originAt(offset);
    }

    /** Returns whether an aggregate's arguments must not be computed for rows that the query would have left out. */
    boolean mayFailOnSomeRows(Expr.Call aggregate) {
        return aggregate.operands().stream()
                .anyMatch(operand ->
                        KnownFunctions.mayFail(SqlScanner.tokens(operand.span().in(sql.text()))));
    }

    Binder forSubquery() {
        return new Binder(sql, operators, ctes, bound, true);
    }

    /** Binds a block. The outputs of the result are the block's columns, in order. */
    Operator block(Block block) {
        Operator known = bound.get(block.span());
        if (known == null) {
            try {
                known = exactly(block);
            } catch (NotUnderstood refusal) {
                if (enclosed) {
                    throw refusal;
                }
                known = new OpaqueBlocks(this).of(block, refusal.in(sql), true);
            }
            bound.put(block.span(), known);
        }
        return known;
    }

    /** Returns a block as a table that others read. An engine may give new names to columns that share one. */
    Operator table(Block block, List<Token> aliases) {
        Operator rows = operators.renamed(block(block), labels(aliases));
        List<String> labels = rows.outputs().stream()
                .map(Slot::label)
                .filter(label -> !label.isEmpty())
                .map(names()::of)
                .toList();
        if (Set.copyOf(labels).size() == labels.size()) {
            return rows;
        }
        if (enclosed || !aliases.isEmpty()) {
            throw new NotUnderstood(block, "a subquery with two columns of one name");
        }
        List<Column> columns = new OpaqueBlocks(this).columnsOf(block, false);
        if (columns.size() != rows.outputs().size()) {
            throw new NotUnderstood(block, "columns that the engine counts in its own way");
        }
        return operators.renamed(block(block), Column.names(columns));
    }

    private Operator exactly(Block block) {
        if (block instanceof Block.With with) {
            return with(with);
        }
        if (block instanceof Block.Select select) {
            return new SelectBinder(this, select).bind(Optional.empty());
        }
        if (block instanceof Block.Ordered ordered) {
            return ordered.body() instanceof Block.Select select
                    ? new SelectBinder(this, select).bind(Optional.of(ordered))
                    : SelectBinder.sorted(this, block(ordered.body()), ordered);
        }
        if (block instanceof Block.SetOperation set) {
            return new SetOperations(this).bind(set);
        }
        throw new NotUnderstood(
                block, block instanceof Block.Values ? "a list of values" : "SQL that the plugin cannot read");
    }

    private Operator with(Block.With with) {
        if (with.recursive()) {
            throw new NotUnderstood(with, "a recursive CTE");
        }
        Binder inner = this;
        for (Block.Cte cte : with.ctes()) {
            Map<String, Operator> more = new LinkedHashMap<>(inner.ctes);
            more.put(names().of(cte.name()), inner.table(cte.query(), cte.columns()));
            inner = new Binder(sql, operators, more, bound, enclosed);
        }
        return inner.block(with.body());
    }

    static List<String> labels(List<Token> names) {
        return names.stream().map(Token::exactName).toList();
    }
}
