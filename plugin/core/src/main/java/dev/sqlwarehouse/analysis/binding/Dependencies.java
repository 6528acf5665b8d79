package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Clock;
import dev.sqlwarehouse.analysis.algebra.Obstacle;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.analysis.tree.QueryParser;
import dev.sqlwarehouse.analysis.tree.Span;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.analysis.tree.Unreadable;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Says what a piece of a query depends on: the {@code inputs} that it reads, through any views that depend on nothing else, the {@code clocks}, and perhaps something {@code beyond} them, or whatever an {@code unread} part of it may hide.
 */
public record Dependencies(
        Set<String> inputs, List<Sql> views, Set<Clock> clocks, Optional<Obstacle> beyond, Optional<Obstacle> unread) {
    /** Returns why its rows may change while its inputs do not. */
    public Optional<Obstacle> volatility() {
        return beyond.or(() -> unread);
    }

    public static Dependencies of(Sql query, Environment environment) {
        return of(query, QueryParser.parse(query.text()), Set.of(), environment);
    }

    /** Where the SQL cannot be parsed, its holes still tell what it reads. */
    public static Dependencies withHoles(Sql query, Environment environment) {
        Dependencies parsed = of(query, environment);
        query.referents().stream()
                .filter(referent -> query.tablesRead().contains(referent.id())
                        && environment.inputNamed(referent.relation()).isPresent())
                .map(referent -> ofInput(referent.id(), environment))
                .forEach(behind -> {
                    parsed.inputs.addAll(behind.inputs);
                    parsed.views.addAll(behind.views);
                    parsed.clocks.addAll(behind.clocks);
                });
        return parsed;
    }

    static Dependencies of(Sql query, Syntax piece, Set<String> ctes, Environment environment) {
        var walk = new Walk(
                query,
                environment,
                new LinkedHashSet<>(),
                new ArrayList<>(),
                Clock.in(piece.span().in(query.text()), environment.clocks()),
                new ArrayList<>(),
                new ArrayList<>());
        volatileWord(query, piece.span(), environment).ifPresent(walk.obstacles::add);
        walk.visit(piece, ctes);
        walk.noteHiddenNames(piece.span());
        return new Dependencies(
                walk.inputs,
                walk.views,
                walk.clocks,
                walk.obstacles.stream().findFirst(),
                walk.unread.stream().findFirst());
    }

    /** Returns what a query depends on by reading this input. */
    public static Dependencies ofInput(String id, Environment environment) {
        return environment
                .definitionOf(id)
                .flatMap(view -> {
                    Dependencies behind = of(view, environment);
                    behind.views.add(view);
                    return behind.volatility().isEmpty() ? Optional.of(behind) : Optional.empty();
                })
                .orElseGet(() -> new Dependencies(Set.of(id), List.of(), Set.of(), Optional.empty(), Optional.empty()));
    }

    static Optional<Obstacle> volatileWord(Sql query, Span span, Environment environment) {
        String text = span.in(query.text());
        Set<Clock> clocks = Clock.in(text, Clock.OF_ENGINES);
        // Blanks take the place of the clocks, so that each other word stays on its line.
        List<Token> tokens = SqlScanner.tokens(
                Clock.replace(text, clocks, clock -> " ".repeat(clock.written().length())));
        return KnownFunctions.volatileWord(tokens)
                .or(() -> usersOperator(tokens, environment))
                .map(word -> new Obstacle(
                        query.originAt(span.start() + word.start()),
                        "it uses " + word.text() + (KnownFunctions.isScalar(word.name()) ? "()" : ""),
                        "use it only on aggregated rows, or in a view over this table"));
    }

    /** An operator or a cast of the user's own calls a function, which may read anything. */
    private static Optional<Token> usersOperator(List<Token> tokens, Environment environment) {
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            Optional<Token> before = at == 0 ? Optional.empty() : Optional.of(tokens.get(at - 1));
            var signs = new StringBuilder();
            for (int next = at;
                    next < tokens.size()
                            && tokens.get(next).kind() == Token.Kind.SYMBOL
                            && tokens.get(next).start() == token.start() + signs.length();
                    next++) {
                signs.append(tokens.get(next).text());
                if (environment.isUsersFunction(signs.toString())) {
                    return Optional.of(new Token(Token.Kind.SYMBOL, signs.toString(), token.start()));
                }
            }
            boolean isKeyword = token.kind() == Token.Kind.WORD
                    && before.filter(dot -> dot.is(".") || dot.is("as")).isEmpty()
                    && environment.dialect().isSessionValue(token.name());
            boolean isCast = token.isName()
                    && before.filter(mark -> mark.is(":") || mark.is("as") || mark.is("."))
                            .isPresent()
                    && environment.isUsersFunction("::" + token.name());
            if (isKeyword || isCast) {
                return Optional.of(token);
            }
        }
        return Optional.empty();
    }

    private record Walk(
            Sql query,
            Environment environment,
            Set<String> inputs,
            List<Sql> views,
            Set<Clock> clocks,
            List<Obstacle> obstacles,
            List<Obstacle> unread) {
        void visit(Syntax piece, Set<String> ctes) {
            var names = new Names(environment.dialect());
            if (piece instanceof Block.With with) {
                Set<String> visible = new HashSet<>(ctes);
                with.ctes().stream().filter(cte -> with.recursive()).forEach(cte -> visible.add(names.of(cte.name())));
                for (Block.Cte cte : with.ctes()) {
                    visit(cte.query(), visible);
                    visible.add(names.of(cte.name()));
                }
                visit(with.body(), visible);
                return;
            }
            if (piece instanceof Unreadable part) {
                unread.add(new Obstacle(
                        query.originAt(
                                Math.min(part.stop().start(), query.text().length() - 1)),
                        "the plugin cannot read its SQL from '" + part.stop().text() + "' on",
                        "write that in standard SQL, or move it to a view"));
            } else if (piece instanceof Expr.Call call
                    && (!(KnownFunctions.isKnown(call.name()) || environment.isPureFunction(call.name()))
                            || environment.isUsersFunction(call.name()))) {
                note(
                        call.span().start(),
                        "it calls " + call.name() + "(), which may depend on more than its arguments",
                        "call it in a view, or on aggregated rows in a later SELECT");
            } else if (piece instanceof From.Table table
                    && !(table.name().size() == 1
                            && ctes.contains(names.of(table.name().get(0))))) {
                read(table);
            }
            piece.parts().forEach(part -> visit(part, ctes));
        }

        /** A name that not every input has as a column may be one of the engine's own, or a function that is written as a column. */
        void noteHiddenNames(Span span) {
            List<Token> tokens = SqlScanner.tokens(span.in(query.text()));
            for (int at = 0; at < tokens.size(); at++) {
                Token token = tokens.get(at);
                boolean dotted = at > 0 && tokens.get(at - 1).is(".");
                boolean isAlias = at > 0 && tokens.get(at - 1).is("as");
                boolean suspect = token.isName()
                        && !isAlias
                        && (KnownFunctions.isHiddenColumn(token.name())
                                || (dotted && environment.isUsersFunction("." + token.name())));
                if (suspect
                        && (inputs.isEmpty()
                                || !inputs.stream()
                                        .allMatch(id -> Column.find(environment.columnsOf(id), token.name())
                                                .isPresent()))) {
                    note(
                            span.start() + token.start(),
                            "it uses " + token.text(),
                            "use it only on aggregated rows, or in a view over this table");
                }
            }
        }

        private void read(From.Table table) {
            environment
                    .inputNamed(table.relation())
                    .map(id -> ofInput(id, environment))
                    .ifPresentOrElse(
                            behind -> {
                                inputs.addAll(behind.inputs());
                                views.addAll(behind.views());
                                clocks.addAll(behind.clocks());
                            },
                            () -> note(
                                    table.span().start(),
                                    "it reads " + table.relation() + " without ref() or source()",
                                    "declare it as a source"));
        }

        private void note(int offset, String cause, String advice) {
            obstacles.add(new Obstacle(query.originAt(offset), cause, advice));
        }
    }
}
