package dev.sqlwarehouse.run.tests;

import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.run.Outcome;
import dev.sqlwarehouse.state.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.Predicate;

/** Tells how old a source's newest row is. */
public final class FreshnessCheck {
    private FreshnessCheck() {}

    public static Outcome run(Session session, Source source, Manifest manifest, Instant asOf) {
        Source.Freshness limits = source.freshness().orElseThrow();
        String loadedAt = limits.loadedAt()
                .or(() -> Optional.of("_loaded_at").filter(unused -> manifest.isPiped(source)))
                .orElseThrow(() -> new WarehouseException(
                        "freshness needs a loaded_at_field", "name the column that says when a row arrived"));
        Dialect dialect = session.dialect();
        String newest = session.query("select %s from %s where %s"
                        .formatted(
                                dialect.functions().timestamp("max(" + loadedAt + ")"),
                                dialect.name(source.relation()),
                                limits.filter()))
                .get(0)
                .cells()
                .get(0);
        Optional<Duration> age = Optional.ofNullable(newest)
                .map(text -> Duration.between(
                        LocalDateTime.parse(text.replace(' ', 'T')).toInstant(ZoneOffset.UTC), asOf));
        Predicate<Duration> exceeded =
                limit -> age.map(actual -> actual.compareTo(limit) > 0).orElse(true);
        String detail = age.map(actual -> "newest row is " + words(actual) + " old (" + newest + " UTC)")
                .orElse("no rows");
        Optional<Duration> error = limits.errorAfter().filter(exceeded);
        return error.or(() -> limits.warnAfter().filter(exceeded))
                .map(limit -> Outcome.of(
                        error.isPresent() ? Status.FAIL : Status.WARN,
                        detail,
                        new Problem(
                                        source.info().location(),
                                        source.name() + " is stale: " + detail + ", and the limit is " + words(limit),
                                        "")
                                .toString()))
                .orElse(Outcome.of(Status.PASS, detail, ""));
    }

    private static String words(Duration age) {
        return age.toHours() >= 48
                ? age.toDays() + "d " + age.toHoursPart() + "h"
                : age.toHours() + "h " + age.toMinutesPart() + "m";
    }
}
