package dev.sqlwarehouse.analysis.tree;

import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads FROM clauses. */
record FromParser(TokenCursor cursor, QueryParser queries, ExprParser expressions) {
    private static final Set<String> JOINS = Set.of("join", "inner", "left", "right", "full", "cross", "natural");
    // What these start is not read, and they must not be taken for an alias.
    private static final Set<String> NO_ALIASES =
            Set.of("semi", "anti", "asof", "positional", "pivot", "unpivot", "at", "match_recognize");

    From clause() {
        return cursor.orUnread(Token.CLAUSES, this::list, From.Unread::new);
    }

    private From list() {
        int start = cursor.start();
        From all = joined();
        for (Token comma = cursor.peek(); cursor.accept(","); comma = cursor.peek()) {
            if (!cursor.atEnd() && !cursor.at(")") && !cursor.atAny(Token.CLAUSES)) {
                From right = joined();
                all = new From.Join(
                        cursor.since(start), comma, From.Kind.COMMA, false, all, right, Optional.empty(), List.of());
            }
        }
        return all;
    }

    private From joined() {
        int start = cursor.start();
        From all = item();
        while (cursor.atAny(JOINS)) {
            Token keyword = cursor.peek();
            boolean natural = cursor.accept("natural");
            boolean cross = cursor.accept("cross");
            From.Kind kind = kind();
            cursor.expect("join");
            From right = item();
            Optional<Expr> on = cursor.accept("on") ? Optional.of(expressions.expression()) : Optional.empty();
            List<Token> using = cursor.at("using", "(") && cursor.accept("using") ? columnNames() : List.of();
            // Joins that nest without parentheses come here.
            if (!natural && !cross && on.isEmpty() && using.isEmpty()) {
                throw cursor.stop();
            }
            all = new From.Join(cursor.since(start), keyword, kind, natural, all, right, on, using);
        }
        return all;
    }

    private From.Kind kind() {
        for (From.Kind outer : List.of(From.Kind.LEFT, From.Kind.RIGHT, From.Kind.FULL)) {
            if (cursor.accept(outer.name())) {
                cursor.accept("outer");
                return outer;
            }
        }
        cursor.accept("inner");
        return From.Kind.INNER;
    }

    private From item() {
        int start = cursor.start();
        boolean lateral = cursor.accept("lateral");
        if (cursor.at("(") && !cursor.atQuery(1)) {
            return cursor.deeper(() -> cursor.enclosed(this::joined));
        }
        if (cursor.at("(")) {
            Block query = cursor.enclosed(queries::query);
            From.Alias alias = alias();
            return new From.Derived(cursor.since(start), query, lateral, alias);
        }
        if (!cursor.atName()) {
            throw cursor.stop();
        }
        List<Token> name = cursor.dottedName();
        if (cursor.at("(")) {
            Expr.Call call = expressions.call(name);
            boolean ordinality = cursor.accept("with", "ordinality");
            From.Alias alias = alias();
            return new From.Generated(cursor.since(start), call, ordinality, alias);
        }
        Span span = cursor.since(start);
        return new From.Table(span, name, alias());
    }

    private From.Alias alias() {
        return cursor.accept("as") || (cursor.atName() && !cursor.atAny(NO_ALIASES))
                ? new From.Alias(Optional.of(cursor.name()), columnNames())
                : new From.Alias(Optional.empty(), List.of());
    }

    List<Token> columnNames() {
        return cursor.at("(") ? cursor.enclosed(() -> cursor.separated(cursor::name)) : List.of();
    }
}
