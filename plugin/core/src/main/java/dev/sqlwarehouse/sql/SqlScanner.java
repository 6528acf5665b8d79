package dev.sqlwarehouse.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells code from strings and comments. Unlike a parser it accepts every engine's SQL. */
public final class SqlScanner {
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[A-Za-z_]\\w*)?\\$");

    private final String sql;
    private final List<Token> tokens = new ArrayList<>();
    private int position;

    private SqlScanner(String sql) {
        this.sql = sql;
    }

    public static List<Token> tokens(String sql) {
        var scanner = new SqlScanner(sql);
        while (scanner.position < sql.length()) {
            scanner.advance();
        }
        return scanner.tokens;
    }

    /** Returns the line, counted from 1, that holds the character at {@code offset}. */
    public static int lineAt(String text, int offset) {
        int line = 1;
        for (int end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', end + 1)) {
            line++;
        }
        return line;
    }

    private void advance() {
        char first = sql.charAt(position);
        char next = position + 1 < sql.length() ? sql.charAt(position + 1) : ' ';
        if (first == ' ' || first == '\n' || Character.isWhitespace(first)) {
            position++;
        } else if (first == '-' && next == '-') {
            position = after("\n", position);
        } else if (first == '/' && next == '*') {
            position = endOfBlockComment();
        } else if (first == '\'') {
            take(Token.Kind.STRING, endOfQuoted(position, false));
        } else if ((first == 'e' || first == 'E') && next == '\'') {
            take(Token.Kind.STRING, endOfQuoted(position + 1, true));
        } else if (first == '"') {
            take(Token.Kind.QUOTED_NAME, endOfQuoted(position, false));
        } else if (first == '$') {
            takeDollar();
        } else if (isWordPart(first)) {
            int end = position;
            while (end < sql.length() && isWordPart(sql.charAt(end))) {
                end++;
            }
            take(Token.Kind.WORD, end);
        } else {
            take(Token.Kind.SYMBOL, position + 1);
        }
    }

    private void takeDollar() {
        Matcher tag = DOLLAR_TAG.matcher(sql).region(position, sql.length());
        if (tag.lookingAt()) {
            take(Token.Kind.STRING, after(tag.group(), tag.end()));
        } else {
            take(Token.Kind.SYMBOL, position + 1);
        }
    }

    private static boolean isWordPart(char c) {
        return (c >= 'a' && c <= 'z')
                || (c >= 'A' && c <= 'Z')
                || (c >= '0' && c <= '9')
                || c == '_'
                || c == '$'
                || c > 127;
    }

    private void take(Token.Kind kind, int end) {
        tokens.add(new Token(kind, sql.substring(position, end), position));
        position = end;
    }

    private int after(String closer, int from) {
        int found = sql.indexOf(closer, from);
        return found < 0 ? sql.length() : found + closer.length();
    }

    private int endOfQuoted(int opening, boolean backslashEscapes) {
        char mark = sql.charAt(opening);
        int index = opening + 1;
        while (index < sql.length()) {
            char c = sql.charAt(index);
            boolean doubled = c == mark && index + 1 < sql.length() && sql.charAt(index + 1) == mark;
            if (c == mark && !doubled) {
                return index + 1;
            }
            index += doubled || (backslashEscapes && c == '\\') ? 2 : 1;
        }
        return sql.length();
    }

    private int endOfBlockComment() {
        int depth = 0;
        int index = position;
        while (index < sql.length()) {
            int step = sql.startsWith("/*", index) ? 1 : sql.startsWith("*/", index) ? -1 : 0;
            depth += step;
            index += step == 0 ? 1 : 2;
            if (depth == 0) {
                return index;
            }
        }
        // Trino does not nest comments, so there the first closer ends it.
        return after("*/", position + 2);
    }
}
