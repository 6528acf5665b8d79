package dev.sqlwarehouse.ingest.values;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Strftime;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.chrono.IsoEra;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates by a user's {@code date_format}. A time may follow a pattern that has none, and unmistakable dates are read too. */
public final class DatePattern implements DateSpelling {
    private static final Pattern TWO_DIGIT_YEAR = Pattern.compile("(?<![yu])(?:yy|uu)(?![yu])");

    private static final ZonedDateTime PROBE = ZonedDateTime.of(2013, 11, 25, 17, 0, 0, 0, ZoneOffset.UTC);

    private final DateTimeFormatter formatter;

    private DatePattern(DateTimeFormatter formatter) {
        this.formatter = formatter;
    }

    public static DatePattern of(String pattern, Location location) {
        String cause = "it must give year, month and day, and a 12-hour clock needs AM or PM";
        try {
            var dates = new DatePattern(formatter(pattern));
            if (dates.readsBackWhatItPrints()) {
                return dates;
            }
        } catch (IllegalArgumentException | DateTimeException invalid) {
            cause = String.valueOf(invalid.getMessage());
        }
        throw new WarehouseException(
                location,
                "date_format " + Cells.show(pattern) + " is not a date pattern: " + cause,
                "write it as dd/MM/yyyy HH:mm (MM is the month, mm the minute) or as %d/%m/%Y %H:%M");
    }

    private boolean readsBackWhatItPrints() {
        String printed = formatter.format(PROBE);
        ParsedTime read = parse(printed);
        boolean printsHour = !printed.equals(formatter.format(PROBE.plusHours(1)));
        return read != null
                && read.value()
                        .equals(
                                printsHour
                                        ? PROBE.toLocalDateTime()
                                        : PROBE.toLocalDate().atStartOfDay())
                && formatter.parse(printed).query(TemporalQueries.localDate()) != null;
    }

    private static DateTimeFormatter formatter(String pattern) {
        // Lenient parsing lets dd match 1 as well as 01; the strict resolver still refuses 31 February.
        var builder = new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
        String[] aroundYear = TWO_DIGIT_YEAR.split(pattern, 2);
        if (pattern.contains("%")) {
            Strftime.appendParser(builder, pattern);
        } else if (aroundYear.length == 2) {
            builder.appendPattern(aroundYear[0])
                    .appendValueReduced(ChronoField.YEAR, 2, 2, Strftime.FIRST_TWO_DIGIT_YEAR)
                    .appendPattern(aroundYear[1]);
        } else {
            builder.appendPattern(pattern);
        }
        return builder.parseDefaulting(ChronoField.ERA, IsoEra.CE.getValue())
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    @Override
    public @Nullable ParsedTime parse(String text) {
        try {
            // This tells text from dates without an exception.
            if (formatter.parseUnresolved(text, new ParsePosition(0)) == null) {
                return CommonDates.UNMISTAKABLE.parse(text);
            }
            var position = new ParsePosition(0);
            return moment(formatter.parse(text, position), text, position.getIndex());
        } catch (DateTimeException noSuchDay) {
            return null;
        }
    }

    private static @Nullable ParsedTime moment(TemporalAccessor parsed, String text, int end) {
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        ZoneId zone = parsed.query(TemporalQueries.zone());
        // Lenient parsing would take the 24 of 01/02/24 for the year 24.
        if (date == null || date.getYear() < 1000) {
            return null;
        }
        if (time == null) {
            return new DateScanner(text, end).timeOn(date);
        }
        if (end < text.length()) {
            return null;
        }
        return zone == null
                ? ParsedTime.of(date.atTime(time), ParsedTime.Kind.LOCAL)
                : ParsedTime.of(
                        ZonedDateTime.of(date, time, zone)
                                .withZoneSameInstant(ZoneOffset.UTC)
                                .toLocalDateTime(),
                        ParsedTime.Kind.ZONED);
    }
}
