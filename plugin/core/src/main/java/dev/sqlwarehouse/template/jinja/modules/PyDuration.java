package dev.sqlwarehouse.template.jinja.modules;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Operators;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Represents a timedelta. */
record PyDuration(Duration length) implements PyObject {
    private static final long SECONDS_A_DAY = 86_400;
    private static final List<String> UNITS =
            List.of("days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks");
    private static final List<Double> SECONDS = List.of(86_400.0, 1.0, 1e-6, 1e-3, 60.0, 3_600.0, 604_800.0);

    static PyDuration of(Args args) {
        args.named().keySet().stream().filter(unit -> !UNITS.contains(unit)).forEach(unit -> {
            throw new WarehouseException(
                    "timedelta has no unit '" + unit + "'", "use one of " + String.join(", ", UNITS));
        });
        return ofSeconds(IntStream.range(0, UNITS.size())
                .mapToDouble(place -> SECONDS.get(place)
                        * PyNumber.from(args.get(place, UNITS.get(place)).orElse(Py.of(0)))
                                .value()
                                .doubleValue())
                .sum());
    }

    private static PyDuration ofSeconds(double seconds) {
        return new PyDuration(Duration.of(Math.round(seconds * 1e6), ChronoUnit.MICROS));
    }

    long days() {
        return Math.floorDiv(length.toSeconds(), SECONDS_A_DAY);
    }

    private long microseconds() {
        return length.toNanosPart() / 1000;
    }

    private double total() {
        return length.toSeconds() + microseconds() / 1e6;
    }

    @Override
    public String type() {
        return "timedelta";
    }

    @Override
    public boolean isTrue() {
        return !length.isZero();
    }

    @Override
    public String repr() {
        String parts = Stream.of("days", "seconds", "microseconds")
                .filter(unit -> dot(unit).isTrue())
                .map(unit -> unit + "=" + dot(unit).str())
                .collect(joining(", "));
        return "datetime.timedelta(" + (parts.isEmpty() ? "0" : parts) + ")";
    }

    @Override
    public String str() {
        Duration rest = length.minusDays(days());
        return (days() == 0 ? "" : days() + (Math.abs(days()) == 1 ? " day, " : " days, "))
                + String.format(Locale.ROOT, "%d:%02d:%02d", rest.toHours(), rest.toMinutesPart(), rest.toSecondsPart())
                + (microseconds() == 0 ? "" : String.format(Locale.ROOT, ".%06d", microseconds()));
    }

    @Override
    public Optional<Py> attribute(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "days" -> Py.of(days());
                    case "seconds" -> Py.of(Math.floorMod(length.toSeconds(), SECONDS_A_DAY));
                    case "microseconds" -> Py.of(microseconds());
                    case "total_seconds" -> Py.function(name, args -> PyNumber.of(total()));
                    default -> null;
                });
    }

    @Override
    public Optional<Py> apply(String operator, Py right) {
        if (right instanceof PyDuration other) {
            PyNumber result =
                    PyNumber.from(Operators.apply(operator, PyNumber.of(total()), PyNumber.of(other.total())));
            return Optional.of(
                    operator.equals("/")
                            ? result
                            : operator.equals("//")
                                    ? Py.of(result.value().longValue())
                                    : ofSeconds(result.value().doubleValue()));
        }
        if (right instanceof PyNumber && operator.equals("//")) {
            Py micros = Operators.apply(operator, Py.of(length.toSeconds() * 1_000_000 + microseconds()), right);
            return Optional.of(
                    new PyDuration(Duration.of(PyNumber.from(micros).value().longValue(), ChronoUnit.MICROS)));
        }
        if (right instanceof PyNumber && (operator.equals("*") || operator.equals("/"))) {
            return Optional.of(ofSeconds(PyNumber.from(Operators.apply(operator, PyNumber.of(total()), right))
                    .value()
                    .doubleValue()));
        }
        return operator.equals("+") && right instanceof PyDate date ? date.apply(operator, this) : Optional.empty();
    }

    @Override
    public OptionalInt compareWith(Py other) {
        return other instanceof PyDuration duration
                ? OptionalInt.of(length.compareTo(duration.length))
                : OptionalInt.empty();
    }
}
