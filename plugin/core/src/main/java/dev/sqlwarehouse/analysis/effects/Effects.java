package dev.sqlwarehouse.analysis.effects;

import dev.sqlwarehouse.analysis.effects.Effect.Kind;
import dev.sqlwarehouse.analysis.tree.Span;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Says what a user's SQL does, statement by statement. No other class judges that. */
public record Effects(List<Statement> statements) {
    /** This is the object of a statement that sets one of DuckDB's variables, which only this function can read. */
    public static final String VARIABLES = "getvariable";

    /** Represents one statement, without its semicolon. A query that only reads has no effects. */
    public record Statement(Span span, Token verb, List<Effect> effects) {
        /** Returns whether it gives rows. It may still write, as through a function. */
        public boolean isQuery() {
            return StatementReader.QUERY_VERBS.contains(verb.name());
        }

        /** Returns whether its writes are of rows, and not of a definition. */
        public boolean changesRows() {
            return !Set.of("create", "alter", "drop").contains(verb.name());
        }

        public boolean has(Kind... kinds) {
            return effects.stream().anyMatch(effect -> effect.is(kinds));
        }
    }

    public static Effects of(String sql) {
        return new Effects(split(SqlScanner.tokens(sql)).stream()
                .map(tokens -> new Statement(
                        new Span(
                                tokens.get(0).start(),
                                tokens.get(tokens.size() - 1).end()),
                        tokens.get(0),
                        StatementReader.read(tokens)))
                .toList());
    }

    /** Returns the tokens of each statement. A semicolon within parentheses, or in a function's BEGIN ATOMIC, ends none. */
    public static List<List<Token>> split(List<Token> tokens) {
        List<List<Token>> statements = new ArrayList<>();
        int first = 0;
        int depth = 0;
        boolean inBody = false;
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (at > first
                    && token.is("atomic")
                    && tokens.get(at - 1).is("begin")
                    && tokens.get(first).is("create")) {
                inBody = true;
            } else if (inBody
                    && token.is("end")
                    && (tokens.get(at - 1).is(";") || tokens.get(at - 1).is("atomic"))) {
                inBody = false;
            } else if (token.is(";") && depth <= 0 && !inBody) {
                statements.add(tokens.subList(first, at));
                first = at + 1;
            }
        }
        statements.add(tokens.subList(first, tokens.size()));
        statements.removeIf(List::isEmpty);
        return statements;
    }

    /** Returns whether a statement's first word is known to start something other than a query. */
    public static boolean isCommand(Token verb) {
        return StatementReader.COMMAND_VERBS.contains(verb.name());
    }

    /** Stands for SQL that is not known until it is about to run. */
    public static Effects unknown() {
        return new Effects(List.of(
                new Statement(new Span(0, 0), new Token(Token.Kind.SYMBOL, "", 0), List.of(Effect.of(Kind.UNKNOWN)))));
    }

    public Stream<Effect> all() {
        return statements.stream().flatMap(statement -> statement.effects().stream());
    }

    public boolean has(Kind... kinds) {
        return all().anyMatch(effect -> effect.is(kinds));
    }

    /** Returns whether it names this relation as one whose rows or columns it changes. */
    public boolean writes(Relation relation) {
        return all().anyMatch(effect -> effect.is(Kind.WRITES) && effect.mayConcern(relation));
    }

    public boolean mayWrite(Relation relation) {
        return writes(relation) || has(Kind.UNKNOWN);
    }

    public boolean controlsTransactions() {
        return has(Kind.BEGINS_TRANSACTION, Kind.ENDS_TRANSACTION);
    }

    /** Returns whether it may leave its connection other than it found it. */
    public boolean changesSession() {
        return controlsTransactions() || has(Kind.SETS, Kind.TUNES, Kind.DEFINES_TEMPORARY, Kind.UNKNOWN);
    }

    /** Returns whether a query that runs after it in the same session may give other rows over the same tables. */
    public boolean changesMeaning() {
        return has(Kind.SETS, Kind.SETS_LOCALLY, Kind.DEFINES, Kind.DEFINES_TEMPORARY, Kind.ATTACHES, Kind.UNKNOWN);
    }
}
