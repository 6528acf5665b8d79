package dev.sqlwarehouse.ingest.values;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one cell as a date. Trying a formatter for each spelling would cost many times more on every cell. */
final class DateScanner {
    private static final int ABSENT = -1;
    private static final List<Month> MONTHS = List.of(Month.values());

    private final String text;
    private final int end;
    private int at;

    DateScanner(String text, int start) {
        this.text = text;
        this.end = text.length();
        this.at = start;
    }

    @Nullable
    ParsedTime moment(CommonDates order) {
        LocalDate date = Cells.isDigit(peek()) ? dateFromDigits(order) : dateFromMonthName();
        return date == null ? null : timeOn(date);
    }

    private @Nullable LocalDate dateFromDigits(CommonDates order) {
        int start = at;
        int first = number(1, 4);
        if (at - start == 4) {
            return dateAfterYear(first);
        }
        char separator = peek();
        if (at - start > 2 || !(take('/') || take('-') || take('.') || take(' '))) {
            return null;
        }
        if (!Cells.isDigit(peek())) {
            int month = monthName();
            return take(separator) ? date(number(4, 4), month, first) : null;
        }
        int second = number(1, 2);
        if (separator == ' ' || !take(separator)) {
            return null;
        }
        int year = number(4, 4);
        return switch (order) {
            case DAY_FIRST -> date(year, second, first);
            // Countries that write dots put the day first.
            case MONTH_FIRST -> separator == '.' ? date(year, second, first) : date(year, first, second);
            case UNMISTAKABLE -> null;
        };
    }

    private @Nullable LocalDate dateAfterYear(int year) {
        char separator = peek();
        if (!(take('-') || take('/') || take('.') || take('年'))) {
            return null;
        }
        // 2024.1.5 is more often a version than a date.
        int leastDigits = separator == '.' ? 2 : 1;
        int month = number(leastDigits, 2);
        if (!take(separator == '年' ? '月' : separator)) {
            return null;
        }
        int day = number(leastDigits, 2);
        return separator != '年' || take('日') ? date(year, month, day) : null;
    }

    private @Nullable LocalDate dateFromMonthName() {
        int month = monthName();
        if (month == ABSENT || !take(' ')) {
            return null;
        }
        int day = number(1, 2);
        take(',');
        return take(' ') ? date(number(4, 4), month, day) : null;
    }

    private int monthName() {
        int start = at;
        while (Character.isLetter(peek())) {
            at++;
        }
        int length = at - start;
        if (length >= 3 && peek() != 0) {
            for (Month month : MONTHS) {
                if (text.regionMatches(true, start, month.name(), 0, length)) {
                    return month.getValue();
                }
            }
        }
        return ABSENT;
    }

    private static @Nullable LocalDate date(int year, int month, int day) {
        boolean real = year >= 1
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(year));
        return real ? LocalDate.of(year, month, day) : null;
    }

    /** Reads the rest of the text: nothing, or a time of day with or without an offset. */
    @Nullable
    ParsedTime timeOn(LocalDate date) {
        if (at == end) {
            return ParsedTime.of(date.atStartOfDay(), ParsedTime.Kind.DATE);
        }
        if (!(take('T') || take(' ') || (take(',') && take(' ')))) {
            return null;
        }
        int hour = number(1, 2);
        int minute = take(':') ? number(2, 2) : ABSENT;
        boolean hasSeconds = take(':');
        int second = hasSeconds ? number(2, 2) : 0;
        int nanos = hasSeconds && take('.') ? nanos() : 0;
        take(' ');
        boolean afternoon = takeWord("PM");
        if (afternoon || takeWord("AM")) {
            hour = hour < 1 || hour > 12 ? ABSENT : hour % 12 + (afternoon ? 12 : 0);
            take(' ');
        }
        if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59 || nanos < 0) {
            return null;
        }
        LocalDateTime local = date.atTime(hour, minute, second, nanos);
        return at == end ? ParsedTime.of(local, ParsedTime.Kind.LOCAL) : inUtc(local);
    }

    private @Nullable ParsedTime inUtc(LocalDateTime local) {
        if ((takeWord("Z") || takeWord("UTC") || takeWord("GMT")) && at == end) {
            return ParsedTime.of(local, ParsedTime.Kind.ZONED);
        }
        int sign = take('+') ? 1 : take('-') ? -1 : 0;
        int hours = number(2, 2);
        int minutes = take(':') || at < end ? number(2, 2) : 0;
        if (sign == 0 || hours < 0 || hours > 18 || minutes < 0 || minutes > 59 || at < end) {
            return null;
        }
        return ParsedTime.of(local.minusMinutes(sign * (hours * 60L + minutes)), ParsedTime.Kind.ZONED);
    }

    private int nanos() {
        int start = at;
        int nanos = number(1, 9);
        for (int digits = at - start; digits < 9; digits++) {
            nanos *= 10;
        }
        return nanos;
    }

    private int number(int leastDigits, int mostDigits) {
        int start = at;
        int stop = Math.min(end, start + mostDigits);
        int number = 0;
        for (; at < stop; at++) {
            int digit = text.charAt(at) - '0';
            if (digit < 0 || digit > 9) {
                break;
            }
            number = number * 10 + digit;
        }
        return at - start < leastDigits ? ABSENT : number;
    }

    private char peek() {
        return at < end ? text.charAt(at) : 0;
    }

    // Java, macOS and browsers put a narrow no-break space before AM and PM.
    private boolean take(char expected) {
        char next = at < text.length() ? text.charAt(at) : 0;
        if (next == expected || (expected == ' ' && (next == '\u202f' || next == '\u00a0'))) {
            at++;
            return true;
        }
        return false;
    }

    private boolean takeWord(String expected) {
        boolean found = peek() >= 'A' && text.regionMatches(true, at, expected, 0, expected.length());
        at += found ? expected.length() : 0;
        return found;
    }
}
