package dev.sqlwarehouse.analysis.tree;

import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Represents an item of a FROM clause. */
public sealed interface From extends Syntax {
    /** Holds the names that a query gives an item and its first columns. */
    record Alias(Optional<Token> name, List<Token> columns) {}

    /** Represents a table, a view or a common table expression. */
    record Table(Span span, List<Token> name, Alias alias) implements From {
        public Relation relation() {
            int count = name.size();
            return new Relation(
                    count > 2 ? name.get(count - 3).exactName() : "",
                    count > 1 ? name.get(count - 2).exactName() : "",
                    name.get(count - 1).exactName());
        }

        /** Returns what qualifies its columns. */
        public Token qualifier() {
            return alias.name().orElse(name.get(name.size() - 1));
        }

        @Override
        public List<Syntax> parts() {
            return List.of();
        }
    }

    /** Represents a query in parentheses. */
    record Derived(Span span, Block query, boolean lateral, Alias alias) implements From {
        @Override
        public List<Block> parts() {
            return List.of(query);
        }
    }

    /** Represents a function that gives rows. */
    record Generated(Span span, Expr.Call call, boolean ordinality, Alias alias) implements From {
        @Override
        public List<Expr> parts() {
            return List.of(call);
        }
    }

    /** A comma is a join of its own kind, since it binds less tightly. {@code keyword} is where the join is spelled. */
    record Join(
            Span span,
            Token keyword,
            Kind kind,
            boolean natural,
            From left,
            From right,
            Optional<Expr> on,
            List<Token> using)
            implements From {
        @Override
        public List<Syntax> parts() {
            return Syntax.listOf(Stream.of(left, right), on.stream());
        }
    }

    /** Lists the kinds of join. A cross join is an inner one without a condition. */
    enum Kind {
        COMMA,
        INNER,
        LEFT,
        RIGHT,
        FULL
    }

    /** Represents a whole FROM clause that could not be read. */
    record Unread(Span span, Token stop) implements From, Unreadable {
        @Override
        public List<Syntax> parts() {
            return List.of();
        }
    }
}
