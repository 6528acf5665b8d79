package dev.sqlwarehouse.template.jinja.modules;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.NamedTuple;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Represents a date, or a datetime with or without a zone. */
public record PyDate(LocalDateTime local, boolean hasTime, Optional<PyZone> zone) implements PyObject {
    static final Set<String> METHODS = Set.of(
            "strftime",
            "isoformat",
            "date",
            "time",
            "ctime",
            "weekday",
            "isoweekday",
            "isocalendar",
            "toordinal",
            "timestamp",
            "replace",
            "astimezone",
            "utcoffset",
            "tzname");
    private static final Pattern ISO = Pattern.compile(
            "(\\d{4})-?(\\d\\d)-?(\\d\\d)(?:.(\\d\\d)(?::?(\\d\\d)(?::?(\\d\\d)(?:[.,](\\d{1,9}))?)?)? ?(Z|[-+]\\d\\d(?::?\\d\\d)?)?)?");
    static final long ORDINAL_OF_1970 = 719_163;

    public static PyDate of(Instant instant, ZoneId zone) {
        return new PyDate(LocalDateTime.ofInstant(instant, zone), true, Optional.of(PyZone.at(zone, instant)));
    }

    static PyDate from(Py value) {
        if (value instanceof PyDate date) {
            return date;
        }
        throw value.misuse("used as a date");
    }

    public static PyDate parse(String text) {
        Matcher parts = ISO.matcher(text);
        if (!parts.matches()) {
            throw Py.error("'" + text + "' is not a date in ISO format");
        }
        IntUnaryOperator field = group -> Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
        return new PyDate(
                LocalDateTime.of(
                        field.applyAsInt(1),
                        field.applyAsInt(2),
                        field.applyAsInt(3),
                        field.applyAsInt(4),
                        field.applyAsInt(5),
                        field.applyAsInt(6),
                        Integer.parseInt((requireNonNullElse(parts.group(7), "") + "000000000").substring(0, 9))),
                parts.group(4) != null,
                Optional.ofNullable(parts.group(8)).map(ZoneOffset::of).map(PyZone::fixed));
    }

    /** Returns a date with the fields that the arguments give, in the order of Python's constructor, and the others as they are here. */
    PyDate with(Args args) {
        return new PyDate(
                LocalDateTime.of(
                        args.whole(0, "year", local.getYear()),
                        args.whole(1, "month", local.getMonthValue()),
                        args.whole(2, "day", local.getDayOfMonth()),
                        args.whole(3, "hour", local.getHour()),
                        args.whole(4, "minute", local.getMinute()),
                        args.whole(5, "second", local.getSecond()),
                        args.whole(6, "microsecond", microsecond()) * 1000),
                hasTime,
                args.get(7, "tzinfo").map(PyZone::from).orElse(zone));
    }

    PyDate day() {
        return new PyDate(local.truncatedTo(ChronoUnit.DAYS), false, Optional.empty());
    }

    int microsecond() {
        return local.get(ChronoField.MICRO_OF_SECOND);
    }

    ZonedDateTime zoned() {
        return local.atZone(zone.orElse(PyZone.UTC).offset());
    }

    private String iso(String separator, String timespec) {

        String offset = zone.isEmpty() ? "" : zoned().getOffset().getId().replace("Z", "+00:00");
        return local.toLocalDate()
                + (hasTime ? separator + new PyTime(local.toLocalTime()).iso(timespec) + offset : "");
    }

    @Override
    public String type() {
        return hasTime ? "datetime" : "date";
    }

    @Override
    public String str() {
        return iso(" ", "auto");
    }

    @Override
    public String repr() {
        String time = ", " + new PyTime(local.toLocalTime()).fields()
                + zone.map(own -> ", tzinfo=<" + own.repr() + ">").orElse("");
        return "datetime." + type() + "(" + local.getYear() + ", " + local.getMonthValue() + ", "
                + local.getDayOfMonth() + (hasTime ? time : "") + ")";
    }

    @Override
    public Optional<Py> attribute(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "year" -> Py.of(local.getYear());
                    case "month" -> Py.of(local.getMonthValue());
                    case "day" -> Py.of(local.getDayOfMonth());
                    case "hour" -> hasTime ? Py.of(local.getHour()) : null;
                    case "minute" -> hasTime ? Py.of(local.getMinute()) : null;
                    case "second" -> hasTime ? Py.of(local.getSecond()) : null;
                    case "microsecond" -> hasTime ? Py.of(microsecond()) : null;
                    case "tzinfo" -> hasTime ? zone.map(Py.class::cast).orElse(Py.none()) : null;
                    case "min", "max" ->
                        new DateModules(() -> Instant.EPOCH)
                                .datetime()
                                .dot(type())
                                .dot(name);
                    default -> METHODS.contains(name) ? Py.function(name, this::method) : null;
                });
    }

    private Py method(Args args) {
        int weekday = local.get(ChronoField.DAY_OF_WEEK);
        return switch (args.function()) {
            case "strftime" -> Py.of(DateFormats.print(this, args.text(0, "format")));
            case "isoformat" -> Py.of(iso(args.text(0, "sep", "T"), args.text(1, "timespec", "auto")));
            case "date" -> day();
            case "time" -> new PyTime(local.toLocalTime());
            case "ctime" -> Py.of(DateFormats.print(this, "%c"));
            case "utcoffset" ->
                zone.<Py>map(own ->
                                new PyDuration(Duration.ofSeconds(own.offset().getTotalSeconds())))
                        .orElse(Py.none());
            case "tzname" -> zone.map(own -> Py.of(own.abbreviation())).orElse(Py.none());
            case "weekday" -> Py.of(weekday - 1);
            case "isoweekday" -> Py.of(weekday);
            case "isocalendar" ->
                new NamedTuple(
                        List.of("year", "week", "weekday"),
                        Py.tuple(
                                Py.of(local.get(IsoFields.WEEK_BASED_YEAR)),
                                Py.of(local.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)),
                                Py.of(weekday)));
            case "toordinal" -> Py.of(local.toLocalDate().toEpochDay() + ORDINAL_OF_1970);
            case "timestamp" -> PyNumber.of(zoned().toEpochSecond() + microsecond() / 1e6);
            case "replace" -> with(args);
            default ->
                of(
                        zoned().toInstant(),
                        args.get(0, "tz")
                                .flatMap(PyZone::from)
                                .orElse(PyZone.UTC)
                                .id());
        };
    }

    @Override
    public Optional<Py> apply(String operator, Py right) {
        if (right instanceof PyDuration duration && (operator.equals("+") || operator.equals("-"))) {
            Duration step = hasTime ? duration.length() : Duration.ofDays(duration.days());
            return Optional.of(new PyDate(operator.equals("+") ? local.plus(step) : local.minus(step), hasTime, zone));
        }
        return operator.equals("-") && right instanceof PyDate other && isLike(other)
                ? Optional.of(new PyDuration(Duration.between(other.zoned(), zoned())))
                : Optional.empty();
    }

    private boolean isLike(PyDate other) {
        return hasTime == other.hasTime && zone.isPresent() == other.zone.isPresent();
    }

    @Override
    public OptionalInt compareWith(Py other) {
        return other instanceof PyDate date && isLike(date)
                ? OptionalInt.of(zoned().toInstant().compareTo(date.zoned().toInstant()))
                : OptionalInt.empty();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PyDate date && compareWith(date).orElse(1) == 0;
    }

    @Override
    public int hashCode() {
        return zoned().toInstant().hashCode();
    }
}
