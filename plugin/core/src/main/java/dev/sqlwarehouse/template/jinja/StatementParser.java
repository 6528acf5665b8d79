package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads a template's tags. */
final class StatementParser {
    private final String text;
    private final Lexemes lexemes;
    private final List<String> namesUsed = new ArrayList<>();
    private final ExpressionParser expressions;

    private StatementParser(String text, Location origin) {
        this.text = text;
        this.lexemes = new Lexemes(text, origin);
        this.expressions = new ExpressionParser(lexemes, namesUsed);
    }

    static List<Statement> template(String text, Location origin) {
        return withinTheStack(origin, () -> new StatementParser(text, origin).body("", origin));
    }

    static List<Macro> definitions(String text, Location origin) {
        return withinTheStack(origin, new StatementParser(text, origin)::definitions);
    }

    private static <T> T withinTheStack(Location origin, Supplier<T> parse) {
        try {
            return parse.get();
        } catch (StackOverflowError tooDeep) {
            throw new WarehouseException(origin, "the template nests past the limit of the Java stack", "flatten it");
        }
    }

    private List<Macro> definitions() {
        List<Macro> macros = new ArrayList<>();
        while (!lexemes.isAt(Lexeme.Kind.END)) {
            boolean isTag = lexemes.take().kind() == Lexeme.Kind.TAG_START;
            if (isTag && Stream.of("macro", "test", "data_test").anyMatch(lexemes.peek()::is)) {
                macros.add(macro(lexemes.here(), lexemes.name()));
            } else if (isTag && lexemes.peek().is("materialization")) {
                macros.add(materialization(lexemes.here(), lexemes.name()));
            }
        }
        return macros;
    }

    /** Reads the statements up to the end of the tag {@code opener}, or to one of these {@code others}. That tag's name is next. */
    private List<Statement> body(String opener, Location opened, String... others) {
        List<Statement> statements = new ArrayList<>();
        while (!lexemes.isAt(Lexeme.Kind.END)) {
            Location location = lexemes.here();
            Lexeme first = lexemes.take();
            if (first.kind() == Lexeme.Kind.TEXT) {
                statements.add(new Statement.Text(location, first.text()));
            } else if (first.kind() == Lexeme.Kind.PRINT_START) {
                statements.add(new Statement.Evaluate(location, closed(expressions.tuple(expressions::any)), true));
            } else if (!opener.isEmpty()
                    && (lexemes.peek().is("end" + opener) || Stream.of(others).anyMatch(lexemes.peek()::is))) {
                return statements;
            } else {
                statements.add(tag(location, lexemes.name(), opener, opened));
            }
        }
        if (!opener.isEmpty()) {
            throw new WarehouseException(opened, "this " + opener + " is never closed", "add {% end" + opener + " %}");
        }
        return statements;
    }

    /** Reads from the end of an opening tag to the end of its closing one. */
    private List<Statement> block(String opener, Location opened) {
        open();
        List<Statement> statements = body(opener, opened);
        lexemes.take();
        return closed(statements);
    }

    // As in Python, a colon may end a block's first line.
    private void open() {
        lexemes.skip(":");
        lexemes.close();
    }

    private <T> T closed(T read) {
        lexemes.close();
        return read;
    }

    private Statement tag(Location location, String name, String opener, Location opened) {
        return switch (name) {
            case "if" -> branch(location, location);
            case "for" -> loop(location);
            case "set" -> {
                Expression target = expressions.tuple(expressions::operand);
                yield new Statement.Assign(
                        location,
                        target,
                        lexemes.skip("=")
                                ? closed(expressions.tuple(expressions::any))
                                : captured(name, location, expressions::filtered));
            }
            case "do", "print" ->
                new Statement.Evaluate(location, closed(expressions.tuple(expressions::any)), name.equals("print"));
            case "filter" ->
                new Statement.Evaluate(
                        location,
                        captured(name, location, value -> expressions.filtered(expressions.filter(value))),
                        true);
            case "macro" -> new Statement.Define(macro(location, name));
            case "call" -> callBlock(location);
            case "with" -> with(location);
            case "break", "continue" ->
                closed(new Statement.Jump(
                        location, name.equals("break") ? Statement.Flow.BREAK : Statement.Flow.CONTINUE));
            default ->
                throw name.matches("end.*|else|elif")
                        ? new WarehouseException(
                                location,
                                "'" + name + "' has nothing to belong to here",
                                opener.isEmpty()
                                        ? "remove it"
                                        : "the " + opener + " of line " + opened.line() + " is still open")
                        : new WarehouseException(
                                location,
                                "there is no tag '" + name + "'",
                                Spelling.suggest(
                                        name,
                                        List.of(
                                                "if", "elif", "else", "for", "set", "do", "macro", "call", "filter",
                                                "with", "raw"),
                                        ""));
        };
    }

    /** The filters stand before the body that they apply to. */
    private Expression captured(String opener, Location location, UnaryOperator<Expression> filters) {
        List<Statement> body = new ArrayList<>();
        Expression value = filters.apply(new Expression.Captured(body));
        body.addAll(block(opener, location));
        return value;
    }

    private Statement branch(Location location, Location opened) {
        Expression condition = expressions.tuple(expressions::disjunction);
        open();
        List<Statement> then = body("if", opened, "elif", "else");
        Location next = lexemes.here();
        return new Statement.If(
                location,
                condition,
                then,
                lexemes.skip("elif") ? List.of(branch(next, opened)) : otherwise("if", opened));
    }

    private List<Statement> otherwise(String opener, Location opened) {
        return lexemes.take().is("else") ? block(opener, opened) : closed(List.of());
    }

    private Statement loop(Location location) {
        Expression target = expressions.tuple(expressions::primary);
        lexemes.expect("in");
        Expression items = expressions.tuple(expressions::disjunction);
        Optional<Expression> condition = lexemes.skip("if") ? Optional.of(expressions.any()) : Optional.empty();
        lexemes.skip("recursive");
        open();
        return new Statement.For(
                location, target, items, condition, body("for", location, "else"), otherwise("for", location));
    }

    private Statement with(Location location) {
        List<Statement.Assign> assignments = new ArrayList<>();
        while (!lexemes.isAt(Lexeme.Kind.CLOSE)) {
            Expression target = expressions.primary();
            lexemes.expect("=");
            assignments.add(new Statement.Assign(location, target, expressions.any()));
            lexemes.skip(",");
        }
        return new Statement.With(location, assignments, block("with", location));
    }

    private Macro macro(Location location, String opener) {
        int start = lexemes.peek().offset();
        String name = (opener.endsWith("test") ? "test_" : "") + lexemes.name();
        return definition(name, location, parameters(), opener, start);
    }

    /** As in dbt, it is a macro without parameters whose name ends in that of its adapter. */
    private Macro materialization(Location location, String opener) {
        int start = lexemes.peek().offset();
        String name = lexemes.name();
        String adapter = "default";
        while (lexemes.skip(",")) {
            String option = lexemes.name();
            if (lexemes.skip("=")) {
                adapter = option.equals("adapter") ? lexemes.peek().text() : adapter;
                expressions.any();
            }
        }
        return definition(opener + "_" + name + "_" + adapter, location, List.of(), opener, start);
    }

    private Statement callBlock(Location location) {
        List<Macro.Parameter> parameters = lexemes.peek().is("(") ? parameters() : List.of();
        if (!(expressions.any() instanceof Expression.Invocation call)) {
            throw new WarehouseException(location, "call needs a macro's call", "write {% call name() %}");
        }
        return new Statement.CallBlock(
                call,
                definition(
                        Macro.CALLER,
                        location,
                        parameters,
                        "call",
                        lexemes.peek().offset()));
    }

    private Macro definition(
            String name, Location location, List<Macro.Parameter> parameters, String opener, int start) {
        int before = namesUsed.size();
        List<Statement> body = block(opener, location);
        return new Macro(
                name,
                location,
                parameters,
                body,
                new HashSet<>(namesUsed.subList(before, namesUsed.size())),
                text.substring(start, lexemes.ahead(-1).offset()));
    }

    private List<Macro.Parameter> parameters() {
        List<Macro.Parameter> parameters = new ArrayList<>();
        lexemes.expect("(");
        expressions.until(
                ")",
                () -> parameters.add(new Macro.Parameter(
                        lexemes.name(), lexemes.skip("=") ? Optional.of(expressions.any()) : Optional.empty())));
        return parameters;
    }
}
