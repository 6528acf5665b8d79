package dev.sqlwarehouse.analysis.tree;

import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds the place that the parsers have reached in a query's tokens. */
final class TokenCursor {
    private static final int DEEPEST_NESTING = 100;
    private static final Set<String> RESERVED = Set.of("""
            select from where group having window qualify order limit offset fetch union intersect except on using \
            join inner left right full cross natural lateral as and or not in is when then else end case with for \
            only into distinct all tablesample like ilike between asc desc collate""".split(" "));

    /** Is thrown at syntax that is not known, and caught by the nearest piece that can be left unread. */
    static final class Stop extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final transient Token token;

        private Stop(Token token) {
            super(null, null, false, false);
            this.token = token;
        }
    }

    private final List<Token> tokens;
    private final Token last;
    private int index;
    private int depth;

    TokenCursor(String sql) {
        this.tokens = SqlScanner.tokens(sql);
        this.last = new Token(Token.Kind.SYMBOL, "", sql.length());
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return index + ahead < tokens.size() ? tokens.get(index + ahead) : last;
    }

    Token next() {
        if (atEnd()) {
            throw stop();
        }
        return tokens.get(index++);
    }

    boolean atEnd() {
        return index >= tokens.size();
    }

    /** Returns whether these words or symbols come next, one after the other. */
    boolean at(String... words) {
        return IntStream.range(0, words.length).allMatch(ahead -> peek(ahead).is(words[ahead]));
    }

    boolean atAny(Set<String> words) {
        return peek().kind() == Token.Kind.WORD && words.contains(peek().name());
    }

    boolean accept(String... words) {
        boolean found = at(words);
        index += found ? words.length : 0;
        return found;
    }

    boolean acceptAny(Set<String> words) {
        boolean found = atAny(words);
        index += found ? 1 : 0;
        return found;
    }

    void expect(String... words) {
        if (!accept(words)) {
            throw stop();
        }
    }

    /** Returns whether a name comes next that needs nothing before it to be one. */
    boolean atName() {
        return peek().isName() && !atAny(RESERVED) && !atNumber();
    }

    boolean atNumber() {
        return peek().kind() == Token.Kind.WORD
                && Character.isDigit(peek().text().charAt(0));
    }

    /** Returns a name, which may be a reserved word. */
    Token name() {
        if (!peek().isName()) {
            throw stop();
        }
        return next();
    }

    List<Token> dottedName() {
        List<Token> path = new ArrayList<>(List.of(name()));
        while (at(".") && peek(1).isName()) {
            next();
            path.add(next());
        }
        return path;
    }

    /** Returns whether a query comes next, within any number of parentheses. */
    boolean atQuery(int ahead) {
        int place = ahead;
        for (; peek(place).is("("); place++) {
            Token after = peek(closing(place) + 1);
            if (place - ahead >= DEEPEST_NESTING
                    || Stream.of(")", "union", "intersect", "except", "order", "limit")
                            .noneMatch(after::is)) {
                return false;
            }
        }
        Token first = peek(place);
        return first.is("select")
                || first.is("with")
                || first.is("from")
                || (first.is("values") && !peek(place + 1).is(")"));
    }

    /** Returns how far ahead the parenthesis is that closes the one so far ahead. */
    int closing(int ahead) {
        int open = 0;
        int place = ahead;
        do {
            open += peek(place).is("(") ? 1 : peek(place).is(")") ? -1 : 0;
            place++;
        } while (open > 0 && index + place < tokens.size());
        return place - 1;
    }

    <T> List<T> separated(Supplier<T> item) {
        List<T> items = new ArrayList<>(List.of(item.get()));
        // DuckDB allows a comma after the last.
        while (accept(",") && !atEnd() && !at(")") && !at("]") && !at("}") && !atAny(Token.CLAUSES)) {
            items.add(item.get());
        }
        return items;
    }

    <T> T enclosed(Supplier<T> inner) {
        expect("(");
        T result = inner.get();
        expect(")");
        return result;
    }

    /** Refuses nesting that could overflow the stack. */
    <T> T deeper(Supplier<T> inner) {
        if (depth >= DEEPEST_NESTING) {
            throw stop();
        }
        depth++;
        try {
            return inner.get();
        } finally {
            depth--;
        }
    }

    /** Reads all up to the closing parenthesis or one of the {@code enders}, or else gives that as unread. */
    <T> T orUnread(Set<String> enders, Supplier<T> reader, BiFunction<Span, Token, T> unread) {
        int first = index;
        int start = start();
        try {
            T result = reader.get();
            if (!atEnd() && !at(")") && !atAny(enders)) {
                throw stop();
            }
            return result;
        } catch (Stop unknown) {
            index = first;
            skipTo(enders);
            return unread.apply(since(start), unknown.token);
        }
    }

    void skipTo(Set<String> enders) {
        while (!atEnd() && !at(")") && !atAny(enders)) {
            index += at("(") ? closing(0) + 1 : 1;
        }
    }

    int start() {
        return peek().start();
    }

    Span since(int start) {
        return new Span(
                start,
                index == 0 ? start : Math.max(start, tokens.get(index - 1).end()));
    }

    Stop stop() {
        return new Stop(peek());
    }
}
