package dev.sqlwarehouse.ingest.values;

import dev.sqlwarehouse.diagnostic.Excerpt;
import org.jspecify.annotations.Nullable;

/** Questions about the text of one cell. */
public final class Cells {
    private static final int MOST_SHOWN = 60;

    private Cells() {}

    /** Returns the text without the spaces around it, no-break ones included. NULL gives the empty string. */
    public static String trim(@Nullable String cell) {
        if (cell == null) {
            return "";
        }
        int start = 0;
        int end = cell.length();
        while (start < end && isSpace(cell.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(cell.charAt(end - 1))) {
            end--;
        }
        return end - start == cell.length() ? cell : cell.substring(start, end);
    }

    public static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }

    public static boolean isBoolean(String text) {
        return text.length() == 4
                ? text.equalsIgnoreCase("true")
                : text.length() == 5 && text.equalsIgnoreCase("false");
    }

    /** Returns whether the text is a number, date or boolean in some spelling, and so hardly a name or a title. */
    public static boolean looksTyped(String text) {
        return isBoolean(text)
                || ParsedNumber.parse(text, '.') != null
                || ParsedNumber.parse(text, ',') != null
                || CommonDates.DAY_FIRST.parse(text) != null
                || CommonDates.MONTH_FIRST.parse(text) != null;
    }

    /** Quotes the text for a message: short and on one line. A cut and an escape are spelled so that a secret is still masked. */
    public static String show(String text) {
        return "'"
                + Excerpt.of(text, MOST_SHOWN)
                        .replace("\n", "\\n")
                        .replace("\t", "\\t")
                        .replace("\r", "\\r")
                        .replaceAll("\\p{Cntrl}+", " ")
                + "'";
    }

    private static boolean isSpace(char character) {
        return character <= ' ' || character == '\u00a0' || character == '\u202f' || character == '\u3000';
    }
}
