package dev.sqlwarehouse.template.jinja.modules;

import dev.sqlwarehouse.project.value.Strftime;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntBiFunction;
import java.util.regex.Matcher;

/** Implements Python's {@code strftime} and {@code strptime}, in English. */
final class DateFormats {
    private DateFormats() {}

    static String print(PyDate date, String format) {
        return Strftime.PART.matcher(format).replaceAll(part -> {
            String text =
                    part.group(2) == null || part.group(1).equals(":") ? part.group() : field(date, part.group(2));
            return Matcher.quoteReplacement("-".equals(part.group(1)) ? text.replaceFirst("^[0 ]+(?=\\d)", "") : text);
        });
    }

    private static String field(PyDate date, String directive) {
        int weekday = date.local().get(ChronoField.DAY_OF_WEEK);
        int day = date.local().getDayOfYear();

        if (date.zone().isEmpty() && directive.equalsIgnoreCase("z")) {
            return "";
        }
        return switch (directive) {
            case "u" -> String.valueOf(weekday);
            case "w" -> String.valueOf(weekday % 7);
            case "s" -> String.valueOf(date.zoned().toEpochSecond());
            case "G" -> String.valueOf(date.local().get(IsoFields.WEEK_BASED_YEAR));
            case "V" -> twoDigits(date.local().get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
            case "U" -> twoDigits((day + 6 - weekday % 7) / 7);
            case "W" -> twoDigits((day + 7 - weekday) / 7);
            default ->
                Strftime.letters(directive)
                        .map(letters -> DateTimeFormatter.ofPattern(letters, Locale.US)
                                .format(date.zoned())
                                .replaceFirst("^Z$", "UTC"))
                        .orElse("%" + directive);
        };
    }

    private static String twoDigits(int number) {
        return String.format(Locale.ROOT, "%02d", number);
    }

    static PyDate parse(String text, String format) {
        var builder = new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
        try {
            Strftime.appendParser(builder, format);
        } catch (IllegalArgumentException unknown) {
            throw Py.error("in strptime, " + unknown.getMessage());
        }
        TemporalAccessor read = builder.toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT)
                .parse(text);
        ToIntBiFunction<ChronoField, Integer> field =
                (which, otherwise) -> read.isSupported(which) ? read.get(which) : otherwise;
        return new PyDate(
                LocalDateTime.of(
                        field.applyAsInt(ChronoField.YEAR, 1900),
                        field.applyAsInt(ChronoField.MONTH_OF_YEAR, 1),
                        field.applyAsInt(ChronoField.DAY_OF_MONTH, 1),
                        field.applyAsInt(ChronoField.HOUR_OF_DAY, 0),
                        field.applyAsInt(ChronoField.MINUTE_OF_HOUR, 0),
                        field.applyAsInt(ChronoField.SECOND_OF_MINUTE, 0),
                        field.applyAsInt(ChronoField.NANO_OF_SECOND, 0)),
                true,
                Optional.ofNullable(read.query(TemporalQueries.zone())));
    }
}
