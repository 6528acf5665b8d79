package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import dev.sqlwarehouse.template.jinja.python.Undefined;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Reads expressions, from the loosest operator to the tightest. */
final class ExpressionParser {
    private static final Expression NONE = new Expression.Constant(Py.none());
    private static final Set<String> COMPARISONS = Set.of("==", "!=", "<", "<=", ">", ">=", "in");
    private static final List<Set<String>> ARITHMETIC =
            List.of(Set.of("+", "-"), Set.of("~"), Set.of("*", "/", "//", "%"), Set.of("**"));

    private final Lexemes lexemes;
    private final List<String> namesUsed;

    /** Each name that an expression reads is added to {@code namesUsed}. */
    ExpressionParser(Lexemes lexemes, List<String> namesUsed) {
        this.lexemes = lexemes;
        this.namesUsed = namesUsed;
    }

    /** Reads one of what {@code item} reads, or a tuple where commas follow. */
    Expression tuple(Supplier<Expression> item) {
        Expression first = item.get();
        if (!lexemes.peek().is(",")) {
            return first;
        }
        List<Expression> items = new ArrayList<>(List.of(first));
        while (lexemes.skip(",")
                && !lexemes.isAt(Lexeme.Kind.CLOSE)
                && !lexemes.peek().is(")")
                && !lexemes.peek().is("in")) {
            items.add(item.get());
        }
        return new Expression.Listing(PySequence.Kind.TUPLE, items);
    }

    Expression any() {
        Expression value = disjunction();
        while (lexemes.skip("if")) {
            Expression condition = disjunction();
            value = new Expression.Choice(
                    condition,
                    value,
                    lexemes.skip("else")
                            ? any()
                            : new Expression.Constant(new Undefined("if", "an inline if was false, and has no else")));
        }
        return value;
    }

    /** Reads an expression without an inline {@code if}. */
    Expression disjunction() {
        Expression value = conjunction();
        while (lexemes.skip("or")) {
            value = new Expression.Binary("or", value, conjunction());
        }
        return value;
    }

    private Expression conjunction() {
        Expression value = negation();
        while (lexemes.skip("and")) {
            value = new Expression.Binary("and", value, negation());
        }
        return value;
    }

    private Expression negation() {
        if (lexemes.skip("not")) {
            return new Expression.Unary("not", negation());
        }
        List<Expression> operands = new ArrayList<>(List.of(arithmetic(0)));
        List<String> operators = new ArrayList<>();
        while (isAtOneOf(COMPARISONS)
                || (lexemes.peek().is("not") && lexemes.ahead(1).is("in"))) {
            operators.add((lexemes.skip("not") ? "not " : "") + lexemes.take().text());
            operands.add(arithmetic(0));
        }
        return operators.isEmpty() ? operands.get(0) : new Expression.Comparison(operands, operators);
    }

    private boolean isAtOneOf(Set<String> words) {
        return words.contains(lexemes.peek().text())
                && lexemes.peek().is(lexemes.peek().text());
    }

    private Expression arithmetic(int level) {
        if (level == ARITHMETIC.size()) {
            return filtered(signed());
        }
        Expression value = arithmetic(level + 1);
        while (isAtOneOf(ARITHMETIC.get(level))) {
            value = new Expression.Binary(lexemes.take().text(), value, arithmetic(level + 1));
        }
        return value;
    }

    private Expression signed() {
        return lexemes.peek().is("-") || lexemes.peek().is("+")
                ? new Expression.Unary(lexemes.take().text(), signed())
                : operand();
    }

    /** Reads a value with its members, items and calls. */
    Expression operand() {
        Expression value = primary();
        while (true) {
            if (lexemes.skip(".")) {
                value = lexemes.isAt(Lexeme.Kind.NUMBER)
                        ? new Expression.Item(value, primary())
                        : new Expression.Member(value, lexemes.name());
            } else if (lexemes.skip("[")) {
                value = subscript(value);
                lexemes.expect("]");
            } else if (lexemes.peek().is("(")) {
                value = new Expression.Invocation(lexemes.here(), value, arguments());
            } else {
                return value;
            }
        }
    }

    private Expression subscript(Expression owner) {
        Expression start = bound();
        if (!lexemes.skip(":")) {
            return new Expression.Item(owner, start);
        }
        return new Expression.Slice(owner, start, bound(), lexemes.skip(":") ? bound() : NONE);
    }

    private Expression bound() {
        return lexemes.peek().is(":") || lexemes.peek().is("]") ? NONE : tuple(this::any);
    }

    /** Reads the value with the filters and tests that follow. */
    Expression filtered(Expression first) {
        Expression value = first;
        while (true) {
            if (lexemes.skip("|")) {
                value = filter(value);
            } else if (lexemes.skip("is")) {
                value = lexemes.skip("not") ? new Expression.Unary("not", test(value)) : test(value);
            } else if (lexemes.peek().is("(")) {
                value = new Expression.Invocation(lexemes.here(), value, arguments());
            } else {
                return value;
            }
        }
    }

    Expression filter(Expression value) {
        return new Expression.Filtered(
                value, lexemes.name(), lexemes.peek().is("(") ? arguments() : Expression.ArgumentList.NONE);
    }

    private Expression test(Expression value) {
        String name = lexemes.name();
        Lexeme next = lexemes.peek();
        boolean bare = next.is("[")
                || next.is("{")
                || next.kind() == Lexeme.Kind.STRING
                || next.kind() == Lexeme.Kind.NUMBER
                || (next.kind() == Lexeme.Kind.NAME
                        && !Set.of("else", "or", "and", "if").contains(next.text()));
        return new Expression.Tested(
                value,
                name,
                next.is("(")
                        ? arguments()
                        : bare
                                ? new Expression.ArgumentList(
                                        List.of(operand()), Map.of(), Optional.empty(), Optional.empty())
                                : Expression.ArgumentList.NONE);
    }

    private Expression.ArgumentList arguments() {
        List<Expression> positional = new ArrayList<>();
        Map<String, Expression> named = new LinkedHashMap<>();
        Map<String, Expression> spread = new HashMap<>();
        lexemes.expect("(");
        until(")", () -> {
            if (lexemes.peek().is("*") || lexemes.peek().is("**")) {
                spread.put(lexemes.take().text(), any());
            } else if (lexemes.ahead(1).is("=")) {
                String name = lexemes.name();
                lexemes.expect("=");
                named.put(name, any());
            } else {
                positional.add(any());
            }
        });
        return new Expression.ArgumentList(
                positional, named, Optional.ofNullable(spread.get("*")), Optional.ofNullable(spread.get("**")));
    }

    /** Reads items with commas between them, and the sign that ends them. */
    void until(String end, Runnable item) {
        while (!lexemes.skip(end)) {
            item.run();
            if (!lexemes.skip(",") && !lexemes.peek().is(end)) {
                throw lexemes.unexpected("',' or '" + end + "'");
            }
        }
    }

    Expression primary() {
        List<Expression> parts = new ArrayList<>();
        if (lexemes.isAt(Lexeme.Kind.NAME)) {
            return named(lexemes.name());
        }
        if (lexemes.isAt(Lexeme.Kind.STRING)) {
            var text = new StringBuilder();
            while (lexemes.isAt(Lexeme.Kind.STRING)) {
                text.append(lexemes.take().text());
            }
            return new Expression.Constant(Py.of(text.toString()));
        }
        if (lexemes.isAt(Lexeme.Kind.NUMBER)) {
            String digits = lexemes.take().text();
            return new Expression.Constant(PyNumber.parse(digits)
                    .orElseGet(() ->
                            PyNumber.of(new BigInteger("0" + digits.substring(2).replace("_", ""), 16))));
        }
        if (lexemes.skip("[")) {
            until("]", () -> parts.add(any()));
            return new Expression.Listing(PySequence.Kind.LIST, parts);
        }
        if (lexemes.skip("{")) {
            until("}", () -> {
                parts.add(any());
                lexemes.expect(":");
                parts.add(any());
            });
            return new Expression.Dictionary(parts);
        }
        if (!lexemes.skip("(")) {
            throw lexemes.unexpected("an expression");
        }
        Expression inner =
                lexemes.peek().is(")") ? new Expression.Listing(PySequence.Kind.TUPLE, parts) : tuple(this::any);
        lexemes.expect(")");
        return inner;
    }

    private Expression named(String name) {
        namesUsed.add(name);
        return switch (name) {
            case "true", "True" -> new Expression.Constant(Py.of(true));
            case "false", "False" -> new Expression.Constant(Py.of(false));
            case "none", "None" -> NONE;
            default -> new Expression.Name(name);
        };
    }
}
