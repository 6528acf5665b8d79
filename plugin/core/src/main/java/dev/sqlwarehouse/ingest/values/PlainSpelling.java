package dev.sqlwarehouse.ingest.values;

import java.nio.charset.StandardCharsets;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;

/** Knows, from its bytes alone, a value that every engine reads just as {@link CellConverter} would give it. */
public final class PlainSpelling {
    private static final byte[] TRUE = "true".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] FALSE = "false".getBytes(StandardCharsets.US_ASCII);
    private static final int DATE_LENGTH = 10;
    private static final int TIME_LENGTH = 19;

    private PlainSpelling() {}

    /** A plain number has a minus at most, digits, and perhaps a point with more. A zero stands first only alone. */
    public static boolean isNumber(byte[] bytes, int from, int to, int mostWhole, int mostFraction, int mostInAll) {
        int start = from < to && bytes[from] == '-' ? from + 1 : from;
        int point = afterDigits(bytes, start, to);
        int whole = point - start;
        if (whole == 0 || whole > mostWhole || (whole > 1 && bytes[start] == '0')) {
            return false;
        }
        int fraction = to - point - 1;
        return point == to
                ? whole <= mostInAll
                : bytes[point] == '.'
                        && fraction > 0
                        && fraction <= mostFraction
                        && whole + fraction <= mostInAll
                        && afterDigits(bytes, point + 1, to) == to;
    }

    public static boolean isBoolean(byte[] bytes, int from, int to) {
        byte[] word = to - from == TRUE.length ? TRUE : FALSE;
        return Arrays.equals(bytes, from, to, word, 0, word.length);
    }

    public static boolean isDate(byte[] bytes, int from, int to) {
        if (to - from != DATE_LENGTH || bytes[from + 4] != '-' || bytes[from + 7] != '-') {
            return false;
        }
        int century = pair(bytes, from);
        int year = pair(bytes, from + 2);
        int month = pair(bytes, from + 5);
        int day = pair(bytes, from + 8);
        return century > 0
                && year >= 0
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(century * 100L + year)));
    }

    /** A plain timestamp has seconds, and no zone. */
    public static boolean isTimestamp(byte[] bytes, int from, int to, int mostFraction) {
        int end = from + TIME_LENGTH;
        return to >= end
                && isDate(bytes, from, from + DATE_LENGTH)
                && (bytes[from + 10] == ' ' || bytes[from + 10] == 'T')
                && bytes[from + 13] == ':'
                && bytes[from + 16] == ':'
                && Integer.compareUnsigned(pair(bytes, from + 11), 24) < 0
                && Integer.compareUnsigned(pair(bytes, from + 14), 60) < 0
                && Integer.compareUnsigned(pair(bytes, from + 17), 60) < 0
                && (to == end
                        || (bytes[end] == '.'
                                && to > end + 1
                                && to - end - 1 <= mostFraction
                                && afterDigits(bytes, end + 1, to) == to));
    }

    private static int afterDigits(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }

    /** Returns -1 unless there are two digits. */
    private static int pair(byte[] bytes, int at) {
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? tens * 10 + ones : -1;
    }
}
