package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a Jinja template into lexemes, and takes out the white space that a minus sign beside a tag asks it to. */
final class Lexer {
    private static final Pattern RAW = Pattern.compile("\\{%[-+]?\\s*raw\\s*(?:-%}\\s*|%})");
    private static final Pattern END_RAW = Pattern.compile("\\{%([-+]?)\\s*endraw\\s*(?:-%}\\s*|\\+?%})");
    private static final Pattern NUMBER =
            Pattern.compile("0[xX][\\da-fA-F_]+|\\d+(_\\d+)*(\\.\\d+(_\\d+)*)?([eE][-+]?\\d+)?");
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final Pattern ESCAPE =
            Pattern.compile("(?s)\\\\(?:x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|U(\\p{XDigit}{8})|([0-7]{1,3})|(.))");
    private static final Set<String> PAIRS = Set.of("//", "**", "==", "!=", ">=", "<=");

    private final String text;
    private final Location origin;
    private final List<Lexeme> lexemes = new ArrayList<>();
    private int offset;
    private int line;

    private Lexer(String text, Location origin) {
        this.text = text;
        this.origin = origin;
        this.line = Math.max(1, origin.line());
    }

    static List<Lexeme> read(String text, Location origin) {
        // As in Jinja, one closing line break is not part of the template.
        var lexer = new Lexer(text.endsWith("\n") ? text.substring(0, text.length() - 1) : text, origin);
        lexer.readAll();
        return lexer.lexemes;
    }

    private void readAll() {
        for (int start = nextMark(); start >= 0; start = nextMark()) {
            addText(start, text.startsWith("-", start + 2));
            char kind = text.charAt(start + 1);
            Matcher raw = RAW.matcher(text).region(start, text.length());
            if (kind == '#') {
                int end = text.indexOf("#}", start + 2);
                if (end < 0) {
                    throw refusal(line, "a comment opens here and never closes", "end it with #}");
                }
                close(end + 2, text.charAt(end - 1) == '-');
            } else if (kind == '%' && raw.lookingAt()) {
                Matcher end = END_RAW.matcher(text);
                if (!end.find(raw.end())) {
                    throw refusal(line, "raw is never closed", "add {% endraw %}");
                }
                moveTo(raw.end());
                addText(end.start(), end.group(1).equals("-"));
                moveTo(end.end());
            } else {
                readTag(kind == '{');
            }
        }
        addText(text.length(), false);
        add(Lexeme.Kind.END, "", offset);
    }

    private int nextMark() {
        int start = text.indexOf('{', offset);
        while (start >= 0 && (start + 1 == text.length() || "{%#".indexOf(text.charAt(start + 1)) < 0)) {
            start = text.indexOf('{', start + 1);
        }
        return start;
    }

    private void addText(int end, boolean stripped) {
        String part = stripped ? text.substring(offset, end).stripTrailing() : text.substring(offset, end);
        if (!part.isEmpty()) {
            lexemes.add(new Lexeme(Lexeme.Kind.TEXT, part, line, offset));
        }
        moveTo(end);
    }

    private void readTag(boolean prints) {
        int opened = line;
        String closing = prints ? "}}" : "%}";
        boolean signed = text.startsWith("-", offset + 2) || text.startsWith("+", offset + 2);
        add(prints ? Lexeme.Kind.PRINT_START : Lexeme.Kind.TAG_START, prints ? "{{" : "{%", offset + (signed ? 3 : 2));
        // Within braces, }} ends two dicts.
        int braces = 0;
        for (close(offset, true); offset < text.length(); close(offset, true)) {
            char first = text.charAt(offset);
            int mark = first == '-' || (first == '+' && !prints) ? offset + 1 : offset;
            if (braces == 0 && text.startsWith(closing, mark)) {
                add(Lexeme.Kind.CLOSE, closing, mark + 2);
                close(offset, first == '-');
                return;
            }
            braces += first == '{' ? 1 : first == '}' && braces > 0 ? -1 : 0;
            readLexeme(first);
        }
        throw refusal(opened, "a tag opens here and never closes", "end it with " + closing);
    }

    private void readLexeme(char first) {
        int end = offset + 1;
        if (first == '\'' || first == '"') {
            while (end < text.length() && text.charAt(end) != first) {
                end += text.charAt(end) == '\\' ? 2 : 1;
            }
            if (end >= text.length()) {
                throw refusal(line, "a string opens here and never closes", "end it with " + first);
            }
            add(Lexeme.Kind.STRING, unescaped(text.substring(offset + 1, end)), end + 1);
        } else if (first >= '0' && first <= '9') {
            // In pair.0.1 there is no fraction.
            Matcher number = (text.charAt(offset - 1) == '.' ? DIGITS : NUMBER)
                    .matcher(text)
                    .region(offset, text.length());
            end = number.lookingAt() ? number.end() : end;
            add(Lexeme.Kind.NUMBER, text.substring(offset, end), end);
        } else if (first == '_' || Character.isLetter(first)) {
            while (end < text.length() && (text.charAt(end) == '_' || Character.isLetterOrDigit(text.charAt(end)))) {
                end++;
            }
            add(Lexeme.Kind.NAME, text.substring(offset, end), end);
        } else {
            end += end < text.length() && PAIRS.contains(text.substring(offset, end + 1)) ? 1 : 0;
            add(Lexeme.Kind.SIGN, text.substring(offset, end), end);
        }
    }

    private static String unescaped(String written) {
        return written.indexOf('\\') < 0
                ? written
                : ESCAPE.matcher(written).replaceAll(escape -> {
                    if (escape.group(5) == null) {
                        int point = escape.group(4) != null
                                ? Integer.parseInt(escape.group(4), 8)
                                : Integer.parseUnsignedInt(escape.group().substring(2), 16);
                        return Matcher.quoteReplacement(
                                Character.isValidCodePoint(point) ? Character.toString(point) : escape.group());
                    }
                    int named = "\\'\"abfnrtv".indexOf(escape.group(5));
                    return Matcher.quoteReplacement(
                            named >= 0
                                    ? "\\'\"\007\b\f\n\r\t\013".substring(named, named + 1)
                                    : escape.group(5).equals("\n") ? "" : escape.group());
                });
    }

    private void add(Lexeme.Kind kind, String value, int end) {
        lexemes.add(new Lexeme(kind, value, line, offset));
        moveTo(end);
    }

    private void close(int end, boolean stripped) {
        int next = end;
        while (stripped
                && next < text.length()
                && (Character.isWhitespace(text.charAt(next)) || Character.isSpaceChar(text.charAt(next)))) {
            next++;
        }
        moveTo(next);
    }

    private void moveTo(int end) {
        for (; offset < end; offset++) {
            line += text.charAt(offset) == '\n' ? 1 : 0;
        }
    }

    private WarehouseException refusal(int at, String cause, String fix) {
        return new WarehouseException(origin.atLine(at), cause, fix);
    }
}
