package dev.sqlwarehouse.template.jinja.modules;

import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Implements Python's {@code datetime} and {@code pytz}. The local zone is UTC, and {@code now} tells the time. */
public record DateModules(Supplier<Instant> now) {
    /** Represents the class {@code date} or {@code datetime}. */
    private record DateClass(boolean hasTime, Supplier<Instant> now) implements PyObject {
        private static final Set<String> METHODS = Set.of(
                "now",
                "utcnow",
                "today",
                "fromisoformat",
                "strptime",
                "fromtimestamp",
                "utcfromtimestamp",
                "fromordinal",
                "fromisocalendar",
                "combine");

        @Override
        public String type() {
            return "date class";
        }

        @Override
        public Py call(Args args) {
            return on(LocalDate.of(args.whole(0, "year"), args.whole(1, "month"), args.whole(2, "day")))
                    .with(args);
        }

        private PyDate on(LocalDate day) {
            return new PyDate(day.atStartOfDay(), hasTime, Optional.empty());
        }

        @Override
        public Optional<Py> attribute(String name) {
            return Optional.ofNullable(
                    switch (name) {
                        case "min" -> on(LocalDate.of(1, 1, 1));
                        case "max" -> own(PyDate.parse("9999-12-31 23:59:59.999999"));
                        default ->
                            METHODS.contains(name)
                                    ? Py.function(name, this::method)
                                    : PyDate.METHODS.contains(name)
                                            ? Py.function(
                                                    name,
                                                    args -> PyDate.from(args.required(0, "self"))
                                                            .dot(name)
                                                            .call(args.after(1)))
                                            : null;
                    });
        }

        private Py method(Args args) {
            return switch (args.function()) {
                case "strptime" -> own(DateParser.parse(args.text(0, "text"), args.text(1, "format")));
                case "fromisoformat" -> own(PyDate.parse(args.text(0, "text")));
                case "fromordinal" -> on(LocalDate.ofEpochDay(args.whole(0, "ordinal") - PyDate.ORDINAL_OF_1970));
                case "fromisocalendar" ->
                    on(LocalDate.parse(
                            String.format(
                                    Locale.ROOT,
                                    "%04d-W%02d-%d",
                                    args.whole(0, "year"),
                                    args.whole(1, "week"),
                                    args.whole(2, "day")),
                            DateTimeFormatter.ISO_WEEK_DATE));
                case "combine" -> {
                    if (!(args.required(1, "time") instanceof PyTime time)) {
                        throw args.required(1, "time").misuse("used as a time");
                    }
                    yield new PyDate(
                            PyDate.from(args.required(0, "date")).local().with(time.time()),
                            true,
                            args.get(2, "tzinfo").flatMap(PyZone::from));
                }
                case "fromtimestamp", "utcfromtimestamp" ->
                    moment(
                            Instant.EPOCH.plus(
                                    PyNumber.from(args.required(0, "timestamp"))
                                            .exact()
                                            .movePointRight(6)
                                            .setScale(0, RoundingMode.HALF_EVEN)
                                            .longValueExact(),
                                    ChronoUnit.MICROS),
                            args.get(1, "tz"));
                default -> moment(now.get(), args.get(0, "tz"));
            };
        }

        private Py moment(Instant instant, Optional<Py> tz) {
            return own(tz.flatMap(PyZone::from)
                    .map(zone -> PyDate.of(instant, zone.id()))
                    .orElseGet(() ->
                            new PyDate(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), true, Optional.empty())));
        }

        private Py own(PyDate date) {
            return hasTime ? new PyDate(date.local(), true, date.zone()) : date.day();
        }
    }

    /** Represents the class {@code time}. */
    private record TimeClass() implements PyObject {
        @Override
        public String type() {
            return "time class";
        }

        @Override
        public Py call(Args args) {
            return PyTime.of(args, LocalTime.MIN);
        }

        @Override
        public Optional<Py> attribute(String name) {
            return Optional.ofNullable(
                    switch (name) {
                        case "min" -> new PyTime(LocalTime.MIN);
                        case "max" -> new PyTime(LocalTime.MAX.truncatedTo(ChronoUnit.MICROS));
                        case "fromisoformat" ->
                            Py.function(name, args -> new PyTime(LocalTime.parse(args.text(0, "text"))));
                        default -> null;
                    });
        }
    }

    public Py datetime() {
        return PyObject.of("module datetime", name -> switch (name) {
            case "date" -> new DateClass(false, now);
            case "datetime" -> new DateClass(true, now);
            case "time" -> new TimeClass();
            case "timedelta" -> Py.function(name, PyDuration::of);
            default -> null;
        });
    }

    public Py pytz() {
        return PyObject.of("module pytz", name -> switch (name) {
            case "utc", "UTC" -> PyZone.UTC;
            case "timezone" -> Py.function(name, args -> PyZone.named(args.text(0, "zone")));
            case "FixedOffset" ->
                Py.function(name, args -> PyZone.fixed(ZoneOffset.ofTotalSeconds(60 * args.whole(0, "offset"))));
            default -> null;
        });
    }
}
