package dev.sqlwarehouse.sql;

import java.util.Locale;
import java.util.Set;

/** Holds a piece of SQL text. Comments and white space make no token. */
public record Token(Kind kind, String text, int start) {
    /** These words start a clause of a query, and so end the one before. */
    public static final Set<String> CLAUSES = Set.of(
            "select from where group having window qualify order limit offset fetch union intersect except".split(" "));

    /** Says what a token is, as far as that can be told without a grammar. */
    public enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        SYMBOL
    }

    public int end() {
        return start + text.length();
    }

    /** Returns whether this is the given keyword or symbol. */
    public boolean is(String word) {
        return kind == Kind.SYMBOL ? text.equals(word) : text.equalsIgnoreCase(word);
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** Returns the name without quotes, in lower case. */
    public String name() {
        return (kind == Kind.QUOTED_NAME ? exactName() : text).toLowerCase(Locale.ROOT);
    }

    /** Returns the name without quotes, in lower case unless it had them. */
    public String exactName() {
        return kind == Kind.QUOTED_NAME && text.length() > 1
                ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
                : text.toLowerCase(Locale.ROOT);
    }
}
