package dev.sqlwarehouse.analysis.tree;

import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Reads operators, and the lists and clauses that are made of expressions. */
final class ExprParser {
    private static final String OPERATOR_SIGNS = "+-*/<>=~!@#%^&|?";
    private static final Set<String> COMPARISONS = Set.of("=", "==", "<>", "!=", "<", ">", "<=", ">=");
    private static final Set<String> MATCHES = Set.of("like", "ilike", "glob", "escape");
    private static final Set<String> FRAMES = Set.of("rows", "range", "groups");
    private static final Set<String> FRAME_WORDS = Set.of(
            "between",
            "and",
            "unbounded",
            "preceding",
            "following",
            "current",
            "row",
            "exclude",
            "group",
            "ties",
            "no",
            "others");

    private final TokenCursor cursor;
    private final OperandParser operands;

    ExprParser(TokenCursor cursor, QueryParser queries) {
        this.cursor = cursor;
        this.operands = new OperandParser(cursor, queries, this);
    }

    Expr expression() {
        return cursor.deeper(() -> logical("or", () -> logical("and", this::comparison)));
    }

    List<Expr> list() {
        return cursor.separated(this::expression);
    }

    Expr.Call call(List<Token> name) {
        return operands.call(name);
    }

    Block.Item item() {
        Expr value = expression();
        return new Block.Item(
                value, cursor.accept("as") || cursor.atName() ? Optional.of(cursor.name()) : Optional.empty());
    }

    List<Expr.SortKey> orderBy() {
        return cursor.accept("order", "by") ? cursor.separated(this::sortKey) : List.of();
    }

    private Expr.SortKey sortKey() {
        int start = cursor.start();
        Expr value = cursor.accept("all")
                ? new Expr.Star(cursor.since(start), List.of(), List.of(), List.of())
                : expression();
        cursor.acceptAny(Set.of("asc", "desc"));
        if (!cursor.accept("nulls", "first")) {
            cursor.accept("nulls", "last");
        }
        return new Expr.SortKey(cursor.since(start), value);
    }

    Expr.Window window() {
        int start = cursor.start();
        if (!cursor.accept("(")) {
            Token name = cursor.name();
            return new Expr.Window(cursor.since(start), Optional.of(name), List.of(), List.of(), Optional.empty());
        }
        Optional<Token> base = cursor.atName() && !cursor.at("partition", "by") && !cursor.atAny(FRAMES)
                ? Optional.of(cursor.name())
                : Optional.empty();
        List<Expr> partition = cursor.accept("partition", "by") ? list() : List.of();
        List<Expr.SortKey> order = orderBy();
        Optional<Expr.Operation> frame = cursor.atAny(FRAMES) ? Optional.of(frame()) : Optional.empty();
        cursor.expect(")");
        return new Expr.Window(cursor.since(start), base, partition, order, frame);
    }

    private Expr.Operation frame() {
        int start = cursor.next().start();
        List<Expr> distances = new ArrayList<>();
        while (!cursor.at(")")) {
            if (!cursor.acceptAny(FRAME_WORDS)) {
                distances.add(arithmetic());
            }
        }
        return new Expr.Operation(cursor.since(start), "", distances);
    }

    private Expr logical(String word, Supplier<Expr> operand) {
        int start = cursor.start();
        List<Expr> all = new ArrayList<>(List.of(operand.get()));
        while (cursor.accept(word)) {
            all.add(operand.get());
        }
        return all.size() == 1 ? all.get(0) : new Expr.Operation(cursor.since(start), word, all);
    }

    private Expr comparison() {
        int start = cursor.start();
        List<String> operators = new ArrayList<>();
        while (cursor.accept("not")) {
            operators.add("not");
        }
        List<Expr> all = new ArrayList<>(List.of(arithmetic()));
        for (Optional<String> next = comparedWith(all); next.isPresent(); next = comparedWith(all)) {
            operators.add(next.get());
        }
        boolean named = operators.equals(List.of("="))
                || operators.equals(List.of("in"))
                || operators.equals(List.of("not", "in"));
        return operators.isEmpty()
                ? all.get(0)
                : new Expr.Operation(cursor.since(start), named ? String.join(" ", operators) : "", all);
    }

    /** Reads one more comparison, if there is one, and adds its operands. */
    private Optional<String> comparedWith(List<Expr> all) {
        String sign = signAhead();
        if (COMPARISONS.contains(sign)) {
            sign.chars().forEach(unused -> cursor.next());
            boolean quantified = cursor.peek(1).is("(") && cursor.acceptAny(Set.of("any", "some", "all"));
            all.add(quantified ? set() : arithmetic());
            return Optional.of(quantified ? "any" : sign);
        }
        if (cursor.accept("is")) {
            cursor.accept("not");
            if (cursor.accept("distinct", "from")) {
                all.add(arithmetic());
            } else if (!cursor.acceptAny(Set.of("null", "true", "false", "unknown"))) {
                throw cursor.stop();
            }
            return Optional.of("is");
        }
        if (cursor.acceptAny(Set.of("isnull", "notnull", "not"))) {
            return Optional.of("not");
        }
        if (cursor.accept("in")) {
            all.add(set());
            return Optional.of("in");
        }
        if (cursor.accept("between")) {
            cursor.accept("symmetric");
            all.add(arithmetic());
            cursor.expect("and");
        } else if (!cursor.acceptAny(MATCHES) && !cursor.accept("similar", "to")) {
            return Optional.empty();
        }
        all.add(arithmetic());
        return Optional.of("like");
    }

    private Expr set() {
        Expr set = arithmetic();
        return set.bare() instanceof Expr.Subquery rows
                ? new Expr.Subquery(set.span(), Expr.Role.SET, rows.query())
                : set;
    }

    Expr arithmetic() {
        int start = cursor.start();
        List<Expr> all = new ArrayList<>();
        do {
            while (cursor.at("-") || cursor.at("+") || cursor.at("~")) {
                cursor.next();
            }
            all.add(operands.operand());
        } while (acceptOperator());
        Span span = cursor.since(start);
        return all.get(0).span().equals(span) ? all.get(0) : new Expr.Operation(span, "", all);
    }

    private boolean acceptOperator() {
        String sign = signAhead();
        if (sign.isEmpty() || COMPARISONS.contains(sign)) {
            return cursor.accept("at", "time", "zone");
        }
        sign.chars().forEach(unused -> cursor.next());
        return true;
    }

    /** The scanner gives an operator sign by sign. A minus at its end belongs to what follows. */
    private String signAhead() {
        var sign = new StringBuilder();
        for (Token token = cursor.peek();
                token.kind() == Token.Kind.SYMBOL
                        && !token.text().isEmpty()
                        && OPERATOR_SIGNS.contains(token.text())
                        && token.start() == cursor.start() + sign.length();
                token = cursor.peek(sign.length())) {
            sign.append(token.text());
        }
        while (sign.length() > 1 && "+-".indexOf(sign.charAt(sign.length() - 1)) >= 0) {
            sign.setLength(sign.length() - 1);
        }
        return sign.toString();
    }
}
