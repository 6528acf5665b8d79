package dev.sqlwarehouse.template.jinja.modules;

import dev.sqlwarehouse.project.value.Strftime;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Implements Python's {@code strftime}, in English and with the directives that it has on Linux. */
final class DateFormats {
    private static final Pattern DIRECTIVE = Pattern.compile("(?s)%([-_0^:]?)[EO]?(.)");

    private DateFormats() {}

    /** Returns the format that a directive is short for. */
    static Optional<String> expansionOf(String directive) {
        return Optional.ofNullable(
                switch (directive) {
                    case "c" -> "%a %b %e %H:%M:%S %Y";
                    case "D", "x" -> "%m/%d/%y";
                    case "F" -> "%Y-%m-%d";
                    case "h" -> "%b";
                    case "r" -> "%I:%M:%S %p";
                    case "R" -> "%H:%M";
                    case "T", "X" -> "%H:%M:%S";
                    case "n" -> "\n";
                    case "t" -> "\t";
                    default -> null;
                });
    }

    static String print(PyDate date, String format) {
        return DIRECTIVE
                .matcher(format)
                .replaceAll(part -> Matcher.quoteReplacement(field(date, part.group(2))
                        .map(text -> flagged(text, part))
                        .orElse(part.group())));
    }

    private static String flagged(String text, MatchResult directive) {
        String bare = text.matches("[ \\d]+") ? text.replaceFirst("^[0 ]+(?=\\d)", "") : text;
        return switch (directive.group(1)) {
            case "-" -> bare;
            case "_" -> " ".repeat(text.length() - bare.length()) + bare;
            case "0" -> "0".repeat(text.length() - bare.length()) + bare;
            case "^" -> text.toUpperCase(Locale.ROOT);
            case ":" -> directive.group(2).equals("z") ? text.replaceFirst("\\d\\d$", ":$0") : directive.group();
            default -> text;
        };
    }

    private static Optional<String> field(PyDate date, String directive) {
        LocalDateTime local = date.local();
        int weekday = local.get(ChronoField.DAY_OF_WEEK);
        int day = local.getDayOfYear();
        return Optional.ofNullable(
                switch (directive) {
                    case "Z" -> date.zone().map(PyZone::abbreviation).orElse("");
                    case "z" ->
                        date.zone().isEmpty()
                                ? ""
                                : DateTimeFormatter.ofPattern("xx", Locale.US).format(date.zoned());
                    case "u" -> String.valueOf(weekday);
                    case "w" -> String.valueOf(weekday % 7);
                    case "s" -> String.valueOf(local.toEpochSecond(ZoneOffset.UTC));
                    case "C" -> twoDigits(local.getYear() / 100);
                    case "G" -> String.valueOf(local.get(IsoFields.WEEK_BASED_YEAR));
                    case "g" -> twoDigits(local.get(IsoFields.WEEK_BASED_YEAR) % 100);
                    case "V" -> twoDigits(local.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
                    case "U" -> twoDigits((day + 6 - weekday % 7) / 7);
                    case "W" -> twoDigits((day + 7 - weekday) / 7);
                    case "k" -> print(date, "%_H");
                    case "l" -> print(date, "%_I");
                    case "P" -> print(date, "%p").toLowerCase(Locale.ROOT);
                    default ->
                        expansionOf(directive)
                                .map(format -> print(date, format))
                                .or(() -> Strftime.letters(directive)
                                        .map(letters -> DateTimeFormatter.ofPattern(letters, Locale.US)
                                                .format(local)))
                                .orElse(null);
                });
    }

    private static String twoDigits(int number) {
        return String.format(Locale.ROOT, "%02d", number);
    }
}
