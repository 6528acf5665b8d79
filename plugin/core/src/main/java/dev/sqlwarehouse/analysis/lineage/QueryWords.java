package dev.sqlwarehouse.analysis.lineage;

import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.Span;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Holds a query's text without its comments and layout, and without the letter case of its keywords and plain names. */
public final class QueryWords {
    private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|?:";

    private final NavigableMap<Integer, Token> tokens = new TreeMap<>();

    public QueryWords(String sql) {
        SqlScanner.tokens(sql).forEach(token -> tokens.put(token.start(), token));
    }

    public String all() {
        return words(tokens.values());
    }

    /** Returns whether no word follows this part, which is then not nested in parentheses. */
    boolean endsWith(Span span) {
        return tokens.ceilingEntry(span.end()) == null;
    }

    String in(Span span) {
        return words(tokens.subMap(span.start(), span.end()).values());
    }

    /** Returns the words outside the select lists, whose expressions each bear only on the columns that they go into. */
    String outsideSelectLists(Block query) {
        NavigableMap<Integer, Token> rest = new TreeMap<>(tokens);
        query.all()
                .flatMap(part -> part instanceof Block.Select select ? select.items().stream() : Stream.empty())
                .forEach(item -> {
                    Span span = item.value().span();
                    int end = item.alias().map(Token::end).orElse(span.end());
                    if (!(item.value() instanceof Expr.Star star)
                            || (star.excluded().isEmpty() && star.replaced().isEmpty())) {
                        rest.subMap(span.start(), end).clear();
                    }
                    Optional.ofNullable(tokens.ceilingEntry(end))
                            .filter(next -> next.getValue().is(","))
                            .ifPresent(comma -> rest.remove(comma.getKey()));
                });
        return words(rest.values());
    }

    private String words(Collection<Token> some) {
        var words = new StringBuilder();
        Token last = null;
        for (Token token : some) {
            words.append(last != null && sticks(last, token) ? "" : " ")
                    .append(token.kind() == Token.Kind.WORD && !isKey(token) ? token.name() : token.text());
            last = token;
        }
        return words.toString();
    }

    /** A space would break {@code >=} or {@code E'\n'} apart. */
    private static boolean sticks(Token one, Token next) {
        return one.end() == next.start()
                && ((OPERATOR_CHARACTERS.contains(one.text()) && OPERATOR_CHARACTERS.contains(next.text()))
                        || (one.text().matches("[a-zA-Z]") && next.kind() == Token.Kind.STRING));
    }

    /** A struct's key keeps its letter case, and may become data. */
    private boolean isKey(Token word) {
        Map.Entry<Integer, Token> next = tokens.higherEntry(word.start());
        if (next == null || !List.of(":", ":=").contains(next.getValue().text())) {
            return false;
        }
        Token second = tokens.get(next.getValue().end());
        return second == null || !second.is(":");
    }
}
