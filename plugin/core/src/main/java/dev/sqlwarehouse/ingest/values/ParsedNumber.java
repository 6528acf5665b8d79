package dev.sqlwarehouse.ingest.values;

import static dev.sqlwarehouse.ingest.values.Cells.isDigit;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Holds a number as a cell spells it. It is scanned by hand because the JDK's parsers either throw on every cell of text or
 * accept a thousands mark anywhere.
 *
 * @param canonical the number with a decimal point and without thousands marks
 * @param thousandsMark 0 where there is none
 */
public record ParsedNumber(String canonical, int wholeDigits, int scale, char thousandsMark, Form form) {
    private static final int MOST_CHARACTERS = 1_000;
    private static final int MOST_EXPONENT_DIGITS = 3;
    private static final String SPACE_LIKE_MARKS = " \u00a0\u202f'\u2019";

    /** Only a plain numeral is surely a quantity; the others may be codes, such as 007, +8613800 and 12E34. */
    public enum Form {
        PLAIN,
        PREFIXED,
        SCIENTIFIC
    }

    public BigDecimal value() {
        return new BigDecimal(canonical);
    }

    /** Returns null if the text is not a number with this decimal separator. */
    public static @Nullable ParsedNumber parse(String text, char separator) {
        int end = text.length();
        if (end == 0 || end > MOST_CHARACTERS) {
            return null;
        }
        char sign = text.charAt(0);
        boolean negative = sign == '-' || sign == '\u2212';
        int start = negative || sign == '+' ? 1 : 0;
        int at = skipDigits(text, start);
        int wholeDigits = at - start;
        boolean leadingZero = wholeDigits > 0 && text.charAt(start) == '0';

        char mark = 0;
        if (at < end && wholeDigits > 0 && wholeDigits <= 3 && !leadingZero && isMark(text.charAt(at), separator)) {
            mark = text.charAt(at);
            while (at < end && text.charAt(at) == mark) {
                int group = skipDigits(text, at + 1) - (at + 1);
                if (group != 3) {
                    return null;
                }
                wholeDigits += group;
                at += group + 1;
            }
        }
        int wholeEnd = at;

        int scale = 0;
        if (at < end && text.charAt(at) == separator) {
            scale = skipDigits(text, at + 1) - (at + 1);
            if (scale == 0) {
                return null;
            }
            at += scale + 1;
        }
        if (wholeDigits + scale == 0 || (at < end && !isExponent(text, at))) {
            return null;
        }

        boolean prefixed = sign == '+' || (leadingZero && wholeDigits > 1);
        Form form = at < end ? Form.SCIENTIFIC : prefixed ? Form.PREFIXED : Form.PLAIN;
        String canonical = text;
        if (mark != 0 || wholeDigits == 0 || (start == 1 && sign != '-') || (scale > 0 && separator != '.')) {
            String whole = text.substring(start, wholeEnd).replace(String.valueOf(mark), "");
            canonical = (negative ? "-" : "")
                    + (whole.isEmpty() ? "0" : whole)
                    + text.substring(wholeEnd).replace(separator, '.');
        }
        return new ParsedNumber(canonical, wholeDigits, scale, mark, form);
    }

    private static boolean isMark(char character, char separator) {
        return character == (separator == '.' ? ',' : '.') || SPACE_LIKE_MARKS.indexOf(character) >= 0;
    }

    private static boolean isExponent(String text, int at) {
        if (text.charAt(at) != 'e' && text.charAt(at) != 'E') {
            return false;
        }
        int start = text.startsWith("+", at + 1) || text.startsWith("-", at + 1) ? at + 2 : at + 1;
        int end = skipDigits(text, start);
        return end == text.length() && end > start && end - start <= MOST_EXPONENT_DIGITS;
    }

    private static int skipDigits(String text, int from) {
        int at = from;
        while (at < text.length() && isDigit(text.charAt(at))) {
            at++;
        }
        return at;
    }
}
