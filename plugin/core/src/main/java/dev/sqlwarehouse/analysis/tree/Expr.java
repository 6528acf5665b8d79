package dev.sqlwarehouse.analysis.tree;

import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;

/** Represents an expression. Operators of one rank stay side by side, since no pass needs to know what they compute. */
public sealed interface Expr extends Syntax {
    /** Returns the operands in the order of the text. */
    default List<Expr> operands() {
        return List.of();
    }

    @Override
    default List<? extends Syntax> parts() {
        return operands();
    }

    /** Returns the expression within any parentheses. */
    default Expr bare() {
        return this instanceof Operation nested
                        && nested.is("()")
                        && nested.operands().size() == 1
                ? nested.operands().get(0).bare()
                : this;
    }

    /** Returns this expression and those within it, but not those of a nested query. */
    default Stream<Expr> within() {
        return Stream.concat(Stream.of(this), operands().stream().flatMap(Expr::within));
    }

    /** Returns the conditions that must all hold for this one to. */
    default List<Expr> conjuncts() {
        return bare() instanceof Operation all && all.is("and")
                ? all.operands().stream()
                        .flatMap(operand -> operand.conjuncts().stream())
                        .toList()
                : List.of(this);
    }

    /** Represents a constant, or a keyword that stands for a value. */
    record Literal(Span span, Token first) implements Expr {
        /** Returns its value, where it is a whole number that could be a column's position. */
        public OptionalInt position() {
            return first.end() == span.end() && first.text().matches("\\d{1,4}")
                    ? OptionalInt.of(Integer.parseInt(first.text()))
                    : OptionalInt.empty();
        }
    }

    /** Represents a name with its qualifiers: a column, a field of one, or a whole row. */
    record Name(Span span, List<Token> path) implements Expr {
        public Token last() {
            return path.get(path.size() - 1);
        }
    }

    /** Represents {@code *}, with DuckDB's EXCLUDE and REPLACE. */
    record Star(Span span, List<Token> qualifier, List<Token> excluded, List<Block.Item> replaced) implements Expr {
        @Override
        public List<Expr> operands() {
            return replaced.stream().map(Block.Item::value).toList();
        }
    }

    /** {@code operator} is "and", "or", "=", "in", "not in" or "()" where it is exactly that, and else empty. */
    record Operation(Span span, String operator, List<Expr> operands) implements Expr {
        public boolean is(String word) {
            return operator.equals(word);
        }
    }

    /** Represents a function's call. {@code plain} spans it without its OVER, and {@code name} is in lower case. */
    record Call(
            Span span,
            Span plain,
            String name,
            boolean distinct,
            List<Expr> arguments,
            List<SortKey> order,
            Optional<Expr> filter,
            Optional<Window> over)
            implements Expr {
        @Override
        public List<Expr> operands() {
            return Stream.of(arguments.stream(), order.stream(), filter.stream(), over.stream())
                    .<Expr>flatMap(Function.identity())
                    .toList();
        }

        public boolean countsRows() {
            return name.equals("count")
                    && arguments.stream()
                            .allMatch(only -> only instanceof Star star
                                    && star.qualifier().isEmpty());
        }
    }

    /** Represents a window, which may build on the named one {@code base}. {@code frame} starts with ROWS, RANGE or GROUPS. */
    record Window(Span span, Optional<Token> base, List<Expr> partition, List<SortKey> order, Optional<Operation> frame)
            implements Expr {
        @Override
        public List<Expr> operands() {
            return Stream.of(partition.stream(), order.stream(), frame.stream())
                    .<Expr>flatMap(Function.identity())
                    .toList();
        }
    }

    /** Represents a value with its direction. */
    record SortKey(Span span, Expr value) implements Expr {
        @Override
        public List<Expr> operands() {
            return List.of(value);
        }
    }

    /** Represents a nested query with its parentheses, and with its EXISTS. */
    record Subquery(Span span, Role role, Block query) implements Expr {
        @Override
        public List<Block> parts() {
            return List.of(query);
        }
    }

    /** Says what an expression takes from a nested query. */
    enum Role {
        VALUE,
        EXISTENCE,
        SET
    }

    /** Represents a function given as an argument. */
    record Lambda(Span span, List<Token> parameters, Expr body) implements Expr {
        @Override
        public List<Expr> operands() {
            return List.of(body);
        }
    }

    /** Represents a call's arguments, where they could not be read. */
    record Unread(Span span, Token stop) implements Expr, Unreadable {}
}
