package dev.sqlwarehouse.template.jinja.modules;

import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Optional;

/**
 * Represents a tzinfo as pytz has it: a zone together with one of its offsets. Adding to a time keeps that offset, and a zone that
 * has met no time yet has its earliest one.
 */
public record PyZone(ZoneId id, ZoneOffset offset, String abbreviation) implements PyObject {
    static final PyZone UTC = fixed(ZoneOffset.UTC);

    static PyZone fixed(ZoneOffset offset) {
        return new PyZone(offset, offset, offset.equals(ZoneOffset.UTC) ? "UTC" : "UTC" + offset.getId());
    }

    static PyZone named(String name) {
        if (name.equalsIgnoreCase("utc")) {
            return UTC;
        }
        ZoneId id = ZoneId.of(
                ZoneId.getAvailableZoneIds().stream()
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .orElse(name),
                ZoneId.SHORT_IDS);
        int seconds =
                id.getRules().getOffset(Instant.parse("1700-01-01T00:00:00Z")).getTotalSeconds();
        ZoneOffset earliest = ZoneOffset.ofTotalSeconds(Math.floorDiv(seconds + 30, 60) * 60);
        return id.getRules().isFixedOffset() ? at(id, Instant.EPOCH) : new PyZone(id, earliest, "LMT");
    }

    static PyZone at(ZoneId id, Instant instant) {
        return id instanceof ZoneOffset offset
                ? fixed(offset)
                : new PyZone(
                        id,
                        id.getRules().getOffset(instant),
                        DateTimeFormatter.ofPattern("zzz", Locale.US).format(instant.atZone(id)));
    }

    static Optional<PyZone> from(Py value) {
        if (value.isGiven() && !(value instanceof PyZone)) {
            throw value.misuse("used as a time zone");
        }
        return value instanceof PyZone zone ? Optional.of(zone) : Optional.empty();
    }

    /** A time that the clocks skip or repeat is taken as standard time, unless {@code summer} is set. */
    private PyDate localize(LocalDateTime local, boolean summer) {
        ZoneOffsetTransition change = id.getRules().getTransition(local);
        Instant within = change == null
                ? local.atZone(id).toInstant()
                : change.getInstant().minusSeconds(change.isGap() == summer ? 0 : 1);
        return new PyDate(local, true, Optional.of(at(id, within)));
    }

    @Override
    public String type() {
        return "tzinfo";
    }

    @Override
    public String repr() {
        return id instanceof ZoneOffset ? abbreviation : id.getId();
    }

    @Override
    public Optional<Py> attribute(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "zone" -> Py.of(repr());
                    case "localize" ->
                        Py.function(
                                name,
                                args -> localize(
                                        PyDate.from(args.required(0, "dt")).local(), args.flag(1, "is_dst", false)));
                    case "normalize" ->
                        Py.function(
                                name,
                                args -> PyDate.of(
                                        PyDate.from(args.required(0, "dt"))
                                                .zoned()
                                                .toInstant(),
                                        id));
                    case "utcoffset", "tzname" ->
                        Py.function(
                                name,
                                args -> localize(
                                                PyDate.from(args.required(0, "dt"))
                                                        .local(),
                                                false)
                                        .dot(name)
                                        .call(Args.of()));
                    default -> null;
                });
    }
}
