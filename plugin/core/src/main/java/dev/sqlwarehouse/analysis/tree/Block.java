package dev.sqlwarehouse.analysis.tree;

import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Represents a query, or one nested in it. */
public sealed interface Block extends Syntax {
    /** Represents a query after its common table expressions. */
    record With(Span span, boolean recursive, List<Cte> ctes, Block body) implements Block {
        @Override
        public List<Syntax> parts() {
            return Syntax.listOf(ctes.stream().map(Cte::query), Stream.of(body));
        }
    }

    /** Represents a common table expression. */
    record Cte(Token name, List<Token> columns, Block query) {}

    /** Represents one SELECT, without its ORDER BY and LIMIT. */
    record Select(
            Span span,
            boolean distinct,
            List<Expr> distinctOn,
            List<Item> items,
            Optional<From> from,
            Optional<Expr> where,
            Optional<GroupBy> groupBy,
            Optional<Expr> having,
            Map<String, Expr.Window> windows,
            Optional<Expr> qualify)
            implements Block {
        @Override
        public List<Syntax> parts() {
            return Syntax.listOf(
                    distinctOn.stream(),
                    items.stream().map(Item::value),
                    from.stream(),
                    where.stream(),
                    groupBy.stream().flatMap(clause -> clause.keys().stream()),
                    having.stream(),
                    windows.values().stream(),
                    qualify.stream());
        }
    }

    /** Represents an entry of a select list. */
    record Item(Expr value, Optional<Token> alias) {
        /** The result is empty where the engine makes a name up. */
        public Optional<Token> name() {
            return alias.or(
                    () -> value.bare() instanceof Expr.Name column ? Optional.of(column.last()) : Optional.empty());
        }
    }

    /** {@code all} is GROUP BY ALL, and {@code sets} stands for ROLLUP, CUBE and GROUPING SETS. */
    record GroupBy(Span span, List<Expr> keys, boolean all, boolean sets) {}

    /** Represents UNION, INTERSECT or EXCEPT. */
    record SetOperation(Span span, Token operator, boolean keepsDuplicates, boolean byName, Block left, Block right)
            implements Block {
        @Override
        public List<Block> parts() {
            return List.of(left, right);
        }
    }

    /** Represents a query with ORDER BY, or with a {@code limit} that spans LIMIT, OFFSET and FETCH, or with both. */
    record Ordered(Span span, Block body, List<Expr.SortKey> keys, Optional<Expr> limit) implements Block {
        @Override
        public List<Syntax> parts() {
            return Syntax.listOf(Stream.of(body), keys.stream(), limit.stream());
        }
    }

    /** Represents a VALUES list. */
    record Values(Span span, List<List<Expr>> rows) implements Block {
        @Override
        public List<Expr> parts() {
            return rows.stream().flatMap(List::stream).toList();
        }
    }

    /** Represents a query that could not be read past the token {@code stop}. */
    record Unread(Span span, Token stop) implements Block, Unreadable {
        @Override
        public List<Syntax> parts() {
            return List.of();
        }
    }
}
