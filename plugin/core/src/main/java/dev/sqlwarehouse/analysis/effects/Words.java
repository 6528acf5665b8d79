package dev.sqlwarehouse.analysis.effects;

import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Holds a place in the tokens of one statement, with the effects that have been found so far. */
final class Words {
    private final List<Token> tokens;
    private final List<Effect> effects;
    private int at;

    Words(List<Token> tokens, List<Effect> effects) {
        this.tokens = tokens;
        this.effects = effects;
    }

    boolean atEnd() {
        return at >= tokens.size();
    }

    /** Returns the keyword or symbol so far ahead, in lower case. It is empty for a string, a quoted name or nothing. */
    String peek(int ahead) {
        int index = at + ahead;
        return index >= 0
                        && index < tokens.size()
                        && (tokens.get(index).kind() == Token.Kind.WORD
                                || tokens.get(index).kind() == Token.Kind.SYMBOL)
                ? tokens.get(index).name()
                : "";
    }

    String next() {
        String word = peek(0);
        at++;
        return word;
    }

    boolean accept(String... words) {
        boolean found =
                IntStream.range(0, words.length).allMatch(ahead -> peek(ahead).equals(words[ahead]));
        at += found ? words.length : 0;
        return found;
    }

    /** Passes over any of these words, in any order, and returns those that it met. */
    Set<String> skipAny(String... words) {
        Set<String> met = new HashSet<>();
        while (List.of(words).contains(peek(0))) {
            met.add(next());
        }
        return met;
    }

    /** Passes over a token, or over all that a parenthesis encloses. */
    void skip() {
        int depth = 0;
        do {
            String word = next();
            depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
        } while (depth > 0 && !atEnd());
    }

    void skipParentheses() {
        if (peek(0).equals("(")) {
            skip();
        }
    }

    /** Goes on to just after the first such word outside parentheses, or else to the end. */
    boolean skipPast(String word) {
        while (!atEnd() && !peek(0).equals(word)) {
            skip();
        }
        return accept(word);
    }

    /** Returns the words up to this one outside parentheses, and moves past it. */
    Words upTo(String word) {
        int first = Math.min(at, tokens.size());
        int end = skipPast(word) ? at - 1 : tokens.size();
        return new Words(tokens.subList(first, end), effects);
    }

    Words rest() {
        return new Words(tokens.subList(Math.min(at, tokens.size()), tokens.size()), effects);
    }

    boolean contains(String word) {
        return tokens.stream().skip(at).anyMatch(token -> token.is(word));
    }

    boolean atName() {
        return !atEnd() && tokens.get(at).isName();
    }

    /** Returns the parts of a dotted name in lower case, or none. */
    List<String> path() {
        List<String> parts = new ArrayList<>();
        while (atName()) {
            parts.add(tokens.get(at++).name());
            if (!accept(".")) {
                break;
            }
        }
        return parts;
    }

    void note(Effect.Kind kind) {
        effects.add(Effect.of(kind));
    }

    void note(Effect.Kind kind, List<String> path) {
        int count = path.size();
        effects.add(
                count == 0
                        ? Effect.of(Effect.Kind.UNKNOWN)
                        : new Effect(kind, new Relation(count > 1 ? path.get(count - 2) : "", path.get(count - 1))));
    }

    /** Notes an effect on the object whose name comes next. */
    void noteNamed(Effect.Kind kind) {
        accept("only");
        note(kind, path());
    }

    /** Notes an effect on each object of a list. */
    void noteListed(Effect.Kind kind) {
        do {
            noteNamed(kind);
            skipParentheses();
        } while (accept(","));
    }

    void noteSchemas(Effect.Kind kind) {
        do {
            List<String> path = path();
            note(kind, path.isEmpty() ? path : List.of(path.get(path.size() - 1), ""));
        } while (accept(","));
    }
}
