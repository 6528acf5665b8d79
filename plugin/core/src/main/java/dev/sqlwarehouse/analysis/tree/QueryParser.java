package dev.sqlwarehouse.analysis.tree;

import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Reads a query into a tree. It takes only syntax that it knows in full, and leaves unread no more than the nested query,
 * FROM clause or call in which it meets any other.
 */
public final class QueryParser {

    private final TokenCursor cursor;
    private final ExprParser expressions;
    private final FromParser tables;

    private QueryParser(String sql) {
        cursor = new TokenCursor(sql);
        expressions = new ExprParser(cursor, this);
        tables = new FromParser(cursor, this, expressions);
    }

    public static Block parse(String sql) {
        var parser = new QueryParser(sql);
        Block query = parser.query();
        return parser.cursor.atEnd() ? query : new Block.Unread(new Span(0, sql.length()), parser.cursor.peek());
    }

    Block query() {
        return cursor.orUnread(Set.of(), () -> cursor.deeper(this::with), Block.Unread::new);
    }

    private Block with() {
        int start = cursor.start();
        if (!cursor.accept("with")) {
            return ordered();
        }
        boolean recursive = cursor.accept("recursive");
        List<Block.Cte> ctes = cursor.separated(this::cte);
        Block body = cursor.orUnread(Set.of(), this::ordered, Block.Unread::new);
        return new Block.With(cursor.since(start), recursive, ctes, body);
    }

    private Block.Cte cte() {
        Token name = cursor.name();
        List<Token> columns = tables.columnNames();
        cursor.expect("as");
        if (!cursor.accept("materialized")) {
            cursor.accept("not", "materialized");
        }
        return new Block.Cte(name, columns, cursor.enclosed(this::query));
    }

    private Block ordered() {
        int start = cursor.start();
        Block body = combined(Set.of("union", "except"), () -> combined(Set.of("intersect"), this::simple));
        List<Expr.SortKey> keys = expressions.orderBy();
        Optional<Expr> limit =
                cursor.atAny(Set.of("limit", "offset", "fetch")) ? Optional.of(limit()) : Optional.empty();
        return keys.isEmpty() && limit.isEmpty() ? body : new Block.Ordered(cursor.since(start), body, keys, limit);
    }

    private Expr limit() {
        int start = cursor.start();
        List<Expr> counts = new ArrayList<>();
        while (cursor.acceptAny(Set.of("limit", "offset"))
                || cursor.accept("fetch", "first")
                || cursor.accept("fetch", "next")) {
            if (!cursor.accept("all") && !cursor.atAny(Set.of("row", "rows"))) {
                counts.add(expressions.expression());
            }
            if (cursor.acceptAny(Set.of("row", "rows")) && !cursor.accept("only")) {
                cursor.accept("with", "ties");
            }
        }
        return new Expr.Operation(cursor.since(start), "", counts);
    }

    private Block combined(Set<String> operators, Supplier<Block> operand) {
        int start = cursor.start();
        Block result = operand.get();
        while (cursor.atAny(operators)) {
            Token operator = cursor.next();
            boolean all = !cursor.accept("distinct") && cursor.accept("all");
            boolean byName = cursor.accept("by", "name");
            Block right = operand.get();
            result = new Block.SetOperation(cursor.since(start), operator, all, byName, result, right);
        }
        return result;
    }

    private Block simple() {
        int start = cursor.start();
        if (cursor.at("(")) {
            return cursor.enclosed(this::query);
        }
        if (cursor.accept("values")) {
            List<List<Expr>> rows = cursor.separated(() -> {
                Expr row = expressions.expression();
                return row instanceof Expr.Operation cells && cells.is("()") ? cells.operands() : List.of(row);
            });
            return new Block.Values(cursor.since(start), rows);
        }
        return select();
    }

    private Block select() {
        int start = cursor.start();
        // DuckDB lets FROM come first, and then needs no SELECT.
        Optional<From> first = cursor.accept("from") ? Optional.of(tables.clause()) : Optional.empty();
        boolean listed = cursor.accept("select");
        if (!listed && first.isEmpty()) {
            throw cursor.stop();
        }
        boolean distinct = listed && !cursor.accept("all") && cursor.accept("distinct");
        List<Expr> distinctOn = distinct && cursor.accept("on") ? cursor.enclosed(expressions::list) : List.of();
        List<Block.Item> items = listed
                ? cursor.separated(expressions::item)
                : List.of(new Block.Item(
                        new Expr.Star(new Span(start, start), List.of(), List.of(), List.of()), Optional.empty()));
        Optional<From> from = first.or(() -> cursor.accept("from") ? Optional.of(tables.clause()) : Optional.empty());
        Optional<Expr> where = condition("where");
        Optional<Block.GroupBy> groupBy = cursor.accept("group", "by") ? Optional.of(groupBy()) : Optional.empty();
        Optional<Expr> having = condition("having");
        Map<String, Expr.Window> windows = new LinkedHashMap<>();
        for (boolean more = cursor.accept("window"); more; more = cursor.accept(",")) {
            Token name = cursor.name();
            cursor.expect("as");
            windows.put(name.name(), expressions.window());
        }
        Optional<Expr> qualify = condition("qualify");
        return new Block.Select(
                cursor.since(start), distinct, distinctOn, items, from, where, groupBy, having, windows, qualify);
    }

    private Optional<Expr> condition(String keyword) {
        return cursor.accept(keyword) ? Optional.of(expressions.expression()) : Optional.empty();
    }

    private Block.GroupBy groupBy() {
        int start = cursor.start();
        if (cursor.accept("all")) {
            return new Block.GroupBy(cursor.since(start), List.of(), true, false);
        }
        List<Expr> keys = new ArrayList<>();
        List<Boolean> sets = cursor.separated(() -> {
            boolean set = cursor.accept("grouping", "sets")
                    || (cursor.peek(1).is("(") && cursor.acceptAny(Set.of("rollup", "cube")));
            Expr key = expressions.expression();
            keys.add(key);
            return set || (key.bare() instanceof Expr.Operation row && row.is("()"));
        });
        return new Block.GroupBy(cursor.since(start), keys, false, sets.contains(true));
    }
}
