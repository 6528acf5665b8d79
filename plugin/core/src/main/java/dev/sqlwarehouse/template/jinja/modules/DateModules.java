package dev.sqlwarehouse.template.jinja.modules;

import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Implements Python's {@code datetime} and {@code pytz}. The local zone is UTC, and {@code now} tells the time. */
public record DateModules(Supplier<Instant> now) {
    /** Represents a tzinfo. */
    record Zone(ZoneId id) implements PyObject {
        @Override
        public String type() {
            return "tzinfo";
        }

        @Override
        public String repr() {
            return id.equals(ZoneOffset.UTC) ? "UTC" : id.getId();
        }

        @Override
        public Optional<Py> attribute(String name) {
            return Optional.ofNullable(
                    switch (name) {
                        case "zone" -> Py.of(repr());
                        case "localize" ->
                            Py.function(
                                    name,
                                    args -> new PyDate(
                                            dateOf(args.required(0, "dt")).local(), true, Optional.of(id)));
                        case "normalize" ->
                            Py.function(
                                    name,
                                    args -> PyDate.of(
                                            dateOf(args.required(0, "dt"))
                                                    .zoned()
                                                    .toInstant(),
                                            id));
                        default -> null;
                    });
        }
    }

    /** Represents the class {@code date} or {@code datetime}. */
    private record DateClass(boolean hasTime, Supplier<Instant> now) implements PyObject {
        private static final Set<String> METHODS = Set.of(
                "now", "utcnow", "today", "fromisoformat", "strptime", "strftime", "fromtimestamp", "utcfromtimestamp");

        @Override
        public String type() {
            return "type";
        }

        @Override
        public Py call(Args args) {
            return new PyDate(
                            LocalDate.of(args.whole(0, "year"), args.whole(1, "month"), args.whole(2, "day"))
                                    .atStartOfDay(),
                            hasTime,
                            Optional.empty())
                    .with(args);
        }

        @Override
        public Optional<Py> attribute(String name) {
            return METHODS.contains(name) ? Optional.of(Py.function(name, this::method)) : Optional.empty();
        }

        private Py method(Args args) {
            return switch (args.function()) {
                case "strptime" -> DateFormats.parse(args.text(0, "text"), args.text(1, "format"));
                case "strftime" -> Py.of(DateFormats.print(dateOf(args.required(0, "date")), args.text(1, "format")));
                case "fromisoformat" -> own(PyDate.parse(args.text(0, "text")));
                case "fromtimestamp", "utcfromtimestamp" ->
                    moment(
                            Instant.EPOCH.plus(
                                    Math.round(PyNumber.from(args.required(0, "timestamp"))
                                                    .value()
                                                    .doubleValue()
                                            * 1e6),
                                    ChronoUnit.MICROS),
                            args.get(1, "tz"));
                default -> moment(now.get(), args.get(0, "tz"));
            };
        }

        private Py moment(Instant instant, Optional<Py> tz) {
            Optional<ZoneId> zone = tz.flatMap(DateModules::zoneOf);
            return own(new PyDate(LocalDateTime.ofInstant(instant, zone.orElse(ZoneOffset.UTC)), true, zone));
        }

        private Py own(PyDate date) {
            return hasTime ? new PyDate(date.local(), true, date.zone()) : date.day();
        }
    }

    static Optional<ZoneId> zoneOf(Py value) {
        if (value.isGiven() && !(value instanceof Zone)) {
            throw value.misuse("used as a time zone");
        }
        return value instanceof Zone zone ? Optional.of(zone.id()) : Optional.empty();
    }

    private static PyDate dateOf(Py value) {
        if (value instanceof PyDate date) {
            return date;
        }
        throw value.misuse("used as a date");
    }

    public Py datetime() {
        return PyObject.of("module datetime", name -> switch (name) {
            case "date" -> new DateClass(false, now);
            case "datetime" -> new DateClass(true, now);
            case "timedelta" -> Py.function(name, PyDuration::of);
            default -> null;
        });
    }

    public Py pytz() {
        return PyObject.of("module pytz", name -> switch (name) {
            case "utc", "UTC" -> new Zone(ZoneOffset.UTC);
            case "timezone" ->
                Py.function(
                        name,
                        args -> new Zone(
                                args.text(0, "zone").equalsIgnoreCase("utc")
                                        ? ZoneOffset.UTC
                                        : ZoneId.of(args.text(0, "zone"), ZoneId.SHORT_IDS)));
            default -> null;
        });
    }
}
