package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.List;

/** Keeps a parser's place among the lexemes of one template. */
final class Lexemes {
    private final List<Lexeme> all;
    private final Location origin;
    private int next;

    Lexemes(String text, Location origin) {
        this.all = Lexer.read(text, origin);
        this.origin = origin;
    }

    Lexeme peek() {
        return ahead(0);
    }

    /** Looks back where {@code steps} is negative. */
    Lexeme ahead(int steps) {
        return all.get(Math.min(next + steps, all.size() - 1));
    }

    boolean isAt(Lexeme.Kind kind) {
        return peek().kind() == kind;
    }

    Lexeme take() {
        Lexeme taken = peek();
        next++;
        return taken;
    }

    /** Takes this word or sign, if it is next. */
    boolean skip(String word) {
        boolean there = peek().is(word);
        next += there ? 1 : 0;
        return there;
    }

    void expect(String word) {
        if (!skip(word)) {
            throw unexpected("'" + word + "'");
        }
    }

    String name() {
        if (!isAt(Lexeme.Kind.NAME)) {
            throw unexpected("a name");
        }
        return take().text();
    }

    void close() {
        if (!isAt(Lexeme.Kind.CLOSE)) {
            throw unexpected("the end of the tag");
        }
        next++;
    }

    Location here() {
        return origin.atLine(peek().line());
    }

    WarehouseException unexpected(String wanted) {
        return new WarehouseException(
                here(),
                "expected " + wanted + ", and found " + peek().describe(),
                peek().is("{") && ahead(1).is("{") ? "within a tag, write the expression without {{ }}" : "");
    }
}
