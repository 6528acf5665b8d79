package dev.sqlwarehouse.template.jinja.modules;

import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.Unsupported;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.OptionalInt;

/** Represents a time of day without a zone. */
record PyTime(LocalTime time) implements PyObject {
    /** Takes the fields that the arguments give, and the others from {@code base}. */
    static PyTime of(Args args, LocalTime base) {
        if (args.given(4, "tzinfo").isPresent()) {
            throw new Unsupported("a time's tzinfo").refusal();
        }
        return new PyTime(LocalTime.of(
                args.whole(0, "hour", base.getHour()),
                args.whole(1, "minute", base.getMinute()),
                args.whole(2, "second", base.getSecond()),
                args.whole(3, "microsecond", base.getNano() / 1000) * 1000));
    }

    private PyDate dated() {
        return new PyDate(time.atDate(LocalDate.of(1900, 1, 1)), true, Optional.empty());
    }

    String iso(String timespec) {
        String all = DateFormats.print(dated(), "%H:%M:%S.%f");
        return all.substring(
                0,
                switch (timespec) {
                    case "hours" -> 2;
                    case "minutes" -> 5;
                    case "seconds" -> 8;
                    case "milliseconds" -> 12;
                    case "microseconds" -> 15;
                    case "auto" -> time.get(ChronoField.MICRO_OF_SECOND) == 0 ? 8 : 15;
                    default -> throw Py.error("'" + timespec + "' is no timespec");
                });
    }

    /** Returns the arguments that would make it again. */
    String fields() {
        int micros = time.getNano() / 1000;
        return time.getHour() + ", " + time.getMinute() + (time.getSecond() + micros > 0 ? ", " + time.getSecond() : "")
                + (micros > 0 ? ", " + micros : "");
    }

    @Override
    public String type() {
        return "time";
    }

    @Override
    public String str() {
        return iso("auto");
    }

    @Override
    public String repr() {
        return "datetime.time(" + fields() + ")";
    }

    @Override
    public Optional<Py> attribute(String name) {
        return switch (name) {
            case "hour", "minute", "second", "microsecond", "tzinfo", "strftime" -> dated().attribute(name);
            case "isoformat" -> Optional.of(Py.function(name, args -> Py.of(iso(args.text(0, "timespec", "auto")))));
            case "replace" -> Optional.of(Py.function(name, args -> of(args, time)));
            default -> Optional.empty();
        };
    }

    @Override
    public OptionalInt compareWith(Py other) {
        return other instanceof PyTime given ? OptionalInt.of(time.compareTo(given.time)) : OptionalInt.empty();
    }
}
