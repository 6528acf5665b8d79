package dev.sqlwarehouse.analysis.tree;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads what stands between operators: constants, names, calls, CASE, casts and nested queries. */
record OperandParser(TokenCursor cursor, QueryParser queries, ExprParser expressions) {
    private static final Set<String> VALUE_WORDS = Set.of(
            "null",
            "true",
            "false",
            "current_date",
            "current_time",
            "current_timestamp",
            "localtime",
            "localtimestamp",
            "current_user",
            "session_user",
            "current_role",
            "current_schema",
            "current_catalog");
    private static final Set<String> UNITS = Stream.of(
                    "year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond")
            .flatMap(unit -> Stream.of(unit, unit + "s"))
            .collect(toSet());

    Expr operand() {
        int start = cursor.start();
        Expr value = primary();
        List<Expr> all = new ArrayList<>(List.of(value));
        while (true) {
            if (cursor.accept(":", ":")) {
                type();
            } else if (cursor.accept("collate") || cursor.accept(".")) {
                cursor.dottedName();
            } else if (cursor.accept("[")) {
                all.addAll(upTo("]"));
            } else {
                Span span = cursor.since(start);
                return span.equals(value.span()) ? value : new Expr.Operation(span, "", all);
            }
        }
    }

    private Expr primary() {
        int start = cursor.start();
        Token first = cursor.peek();
        if (acceptLiteral()) {
            return new Expr.Literal(cursor.since(start), first);
        }
        if (cursor.at("*")) {
            return star(start, List.of());
        }
        if (cursor.at("(") || cursor.at("exists", "(") || (cursor.at("array", "(") && cursor.atQuery(2))) {
            return enclosed();
        }
        if (cursor.accept("[") || cursor.accept("array", "[")) {
            return operation(start, upTo("]"));
        }
        if (cursor.accept("{")) {
            return operation(start, fields());
        }
        if (cursor.accept("case")) {
            return operation(start, cases());
        }
        if (cursor.at("interval") && (cursor.peek(1).is("(") || isConstant(cursor.peek(1)))) {
            return operation(start, interval());
        }
        if (cursor.accept("cast", "(") || cursor.accept("try_cast", "(")) {
            Expr value = expressions.expression();
            cursor.expect("as");
            cursor.skipTo(Set.of());
            cursor.expect(")");
            return operation(start, List.of(value));
        }
        if (!cursor.atName() && !cursor.at("left", "(") && !cursor.at("right", "(")) {
            throw cursor.stop();
        }
        List<Token> path = cursor.dottedName();
        if (cursor.at(".", "*")) {
            cursor.next();
            return star(start, path);
        }
        return cursor.at("(") ? call(path) : new Expr.Name(cursor.since(start), path);
    }

    private Expr operation(int start, List<Expr> operands) {
        return new Expr.Operation(cursor.since(start), "", operands);
    }

    private static boolean isConstant(Token token) {
        return token.kind() == Token.Kind.STRING
                || (token.kind() == Token.Kind.WORD
                        && Character.isDigit(token.text().charAt(0)));
    }

    private boolean acceptLiteral() {
        if (cursor.atNumber() || (cursor.at(".") && isConstant(cursor.peek(1)))) {
            int end = cursor.next().end();
            while (cursor.start() == end && (cursor.at(".") || cursor.atNumber())) {
                end = cursor.next().end();
            }
            return true;
        }
        if (cursor.acceptAny(VALUE_WORDS)) {
            skipParentheses();
            return true;
        }
        // A typed literal is written as date '2024-01-01'.
        boolean typed = cursor.atName()
                && !cursor.at("interval")
                && (cursor.peek(1).kind() == Token.Kind.STRING
                        || (cursor.peek(2).is("time")
                                && cursor.peek(3).is("zone")
                                && !cursor.peek(1).is("at")));
        if (typed) {
            type();
        }
        if (typed || cursor.peek().kind() == Token.Kind.STRING) {
            cursor.next();
            return true;
        }
        return false;
    }

    private void type() {
        cursor.dottedName();
        cursor.acceptAny(Set.of("precision", "varying"));
        skipParentheses();
        if (!cursor.accept("with", "time", "zone")) {
            cursor.accept("without", "time", "zone");
        }
        while (cursor.at("[", "]")) {
            cursor.expect("[", "]");
        }
    }

    private void skipParentheses() {
        if (cursor.accept("(")) {
            cursor.skipTo(Set.of());
            cursor.expect(")");
        }
    }

    private Expr enclosed() {
        int start = cursor.start();
        Expr.Role role = cursor.accept("exists")
                ? Expr.Role.EXISTENCE
                : cursor.accept("array") ? Expr.Role.SET : Expr.Role.VALUE;
        if (role != Expr.Role.VALUE || cursor.atQuery(1)) {
            Block query = cursor.enclosed(queries::query);
            return new Expr.Subquery(cursor.since(start), role, query);
        }
        List<Expr> cells = cursor.accept("(", ")") ? List.of() : cursor.enclosed(expressions::list);
        return new Expr.Operation(cursor.since(start), "()", cells);
    }

    /** Returns the items of a list, or the bounds of a slice. */
    private List<Expr> upTo(String closer) {
        List<Expr> items = new ArrayList<>();
        while (!cursor.accept(closer)) {
            if (!cursor.accept(",") && !cursor.accept(":")) {
                items.add(expressions.expression());
                if (!cursor.at(",") && !cursor.at(":") && !cursor.at(closer)) {
                    throw cursor.stop();
                }
            }
        }
        return items;
    }

    private List<Expr> fields() {
        List<Expr> values = cursor.separated(() -> {
            cursor.next();
            cursor.expect(":");
            return expressions.expression();
        });
        cursor.expect("}");
        return values;
    }

    private List<Expr> cases() {
        List<Expr> all = new ArrayList<>(cursor.at("when") ? List.of() : List.of(expressions.expression()));
        while (cursor.acceptAny(Set.of("when", "then", "else"))) {
            all.add(expressions.expression());
        }
        cursor.expect("end");
        return all;
    }

    private List<Expr> interval() {
        cursor.expect("interval");
        Expr length = primary();
        if (cursor.acceptAny(UNITS) && cursor.accept("to")) {
            cursor.name();
        }
        return List.of(length);
    }

    private Expr star(int start, List<Token> qualifier) {
        cursor.expect("*");
        List<Token> excluded = cursor.accept("exclude") ? oneOrMany(cursor::name) : List.of();
        List<Block.Item> replaced = cursor.accept("replace") ? oneOrMany(expressions::item) : List.of();
        return new Expr.Star(cursor.since(start), qualifier, excluded, replaced);
    }

    private <T> List<T> oneOrMany(Supplier<T> item) {
        return cursor.at("(") ? cursor.enclosed(() -> cursor.separated(item)) : List.of(item.get());
    }

    Expr.Call call(List<Token> path) {
        int start = path.get(0).start();
        String name = path.stream().map(Token::exactName).collect(joining("."));
        cursor.expect("(");
        boolean distinct = !cursor.accept("all") && cursor.accept("distinct");
        List<Expr.SortKey> order = new ArrayList<>();
        List<Expr> arguments = cursor.orUnread(
                Set.of(), () -> arguments(name, order), (span, stop) -> List.of(new Expr.Unread(span, stop)));
        cursor.expect(")");
        if (cursor.accept("within", "group")) {
            order.addAll(cursor.enclosed(expressions::orderBy));
        }
        Optional<Expr> filter = Optional.empty();
        if (cursor.accept("filter", "(")) {
            cursor.accept("where");
            filter = Optional.of(expressions.expression());
            cursor.expect(")");
        }
        skipNullTreatment();
        Span plain = cursor.since(start);
        Optional<Expr.Window> over = cursor.accept("over") ? Optional.of(expressions.window()) : Optional.empty();
        return new Expr.Call(cursor.since(start), plain, name, distinct, arguments, order, filter, over);
    }

    private List<Expr> arguments(String function, List<Expr.SortKey> order) {
        if (function.equals("extract")) {
            cursor.next();
        } else if (function.equals("trim")) {
            cursor.acceptAny(Set.of("both", "leading", "trailing"));
        }
        cursor.accept("from");
        List<Expr> arguments = new ArrayList<>();
        for (boolean more = !cursor.at(")") && !cursor.at("order", "by");
                more;
                more = cursor.accept(",") || cursor.acceptAny(Set.of("from", "for", "placing"))) {
            arguments.add(argument());
        }
        order.addAll(expressions.orderBy());
        skipNullTreatment();
        return arguments;
    }

    private Expr argument() {
        int start = cursor.start();
        if (cursor.atName() && (follows(1, ":", "=") || follows(1, "=", ">"))) {
            IntStream.range(0, 3).forEach(unused -> cursor.next());
        }
        int arrow = cursor.at("(") ? cursor.closing(0) + 1 : 1;
        // Before a constant, the arrow takes a value from JSON.
        boolean lambda =
                follows(arrow, "-", ">") && !cursor.peek(arrow + 2).is(">") && !isConstant(cursor.peek(arrow + 2));
        if (lambda || (cursor.at("lambda") && cursor.peek(1).isName() && cursor.accept("lambda"))) {
            List<Token> parameters = lambda ? oneOrMany(cursor::name) : cursor.separated(cursor::name);
            if (!cursor.accept("-", ">")) {
                cursor.expect(":");
            }
            Expr body = expressions.expression();
            return new Expr.Lambda(cursor.since(start), parameters, body);
        }
        return expressions.expression();
    }

    private boolean follows(int ahead, String first, String second) {
        return cursor.peek(ahead).is(first) && cursor.peek(ahead + 1).is(second);
    }

    private void skipNullTreatment() {
        if (!cursor.accept("ignore", "nulls")) {
            cursor.accept("respect", "nulls");
        }
    }
}
