package dev.sqlwarehouse.run.tests;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.run.Outcome;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.sql.Widening;
import dev.sqlwarehouse.state.RunHistory;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Tells how old a source's newest row is. */
public final class FreshnessCheck {
    private static final Duration CLOCK_DRIFT = Duration.ofMinutes(5);

    private FreshnessCheck() {}

    public static Outcome run(Session session, Source source, Manifest manifest, RunHistory history, Instant asOf) {
        Source.Freshness limits = source.freshness().orElseThrow();
        String loadedAt = limits.loadedAt()
                .or(() -> manifest.pipesOf(source).stream().findFirst().flatMap(pipe -> arrivalBy(pipe, history)))
                .orElseThrow(() -> new WarehouseException(
                        "freshness needs a loaded_at_field", "name the column that says when a row arrived"));
        Dialect dialect = session.dialect();
        String table = dialect.name(source.relation());
        // Text is cast row by row, since with offsets it does not sort by time.
        SqlType type = session.describe("select " + loadedAt + " as loaded_at from " + table)
                .get(0)
                .type();
        boolean temporal = Widening.isTemporal(type);
        String value = temporal ? "(" + loadedAt + ")" : dialect.cast(loadedAt, SqlType.TIMESTAMP_ZONED);
        UnaryOperator<String> inUtc =
                time -> dialect.localTime(time, temporal ? type : SqlType.TIMESTAMP_ZONED, TimeZones.UTC);
        Function<String, @Nullable String> newestWhere =
                condition -> session.query("select %s from %s where (%s) and %s"
                                .formatted(inUtc.apply("max(" + value + ")"), table, limits.filter(), condition))
                        .get(0)
                        .cells()
                        .get(0);
        String latest = newestWhere.apply("true");
        // A row that is dated in the future must not hide that no others have come.
        boolean ahead = latest != null && parse(latest).isAfter(asOf.plus(CLOCK_DRIFT));
        String newest =
                ahead ? newestWhere.apply(inUtc.apply(value) + " <= " + literal(asOf.plus(CLOCK_DRIFT))) : latest;
        Optional<Duration> age = Optional.ofNullable(newest)
                .map(text -> Duration.between(parse(text), asOf))
                .map(actual -> actual.isNegative() ? Duration.ZERO : actual);
        Predicate<Duration> exceeded =
                limit -> age.map(actual -> actual.compareTo(limit) > 0).orElse(true);
        String detail = age.map(actual -> "newest row is " + words(actual) + " old (" + newest + " UTC)")
                        .orElse("no rows")
                + (ahead ? ", apart from rows dated in the future (up to " + latest + " UTC)" : "");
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
                .orElse(
                        ahead
                                ? Outcome.of(
                                        Status.WARN,
                                        detail,
                                        new Problem(
                                                        source.info().location(),
                                                        source.name() + " has rows dated in the future",
                                                        "if loaded_at_field is a local time, convert it to UTC there")
                                                .toString())
                                : Outcome.of(Status.PASS, detail, ""))
                .findingNewest(Optional.ofNullable(newest).map(FreshnessCheck::parse));
    }

    /** All the rows of a mirror are as of its last run. */
    private static Optional<String> arrivalBy(Pipe pipe, RunHistory history) {
        return pipe.isMirror()
                ? history.lastSuccess(pipe.id()).map(run -> literal(run.started()))
                : Optional.of("_loaded_at");
    }

    private static Instant parse(String timestamp) {
        return timestamp.matches("\\d{4}-.*")
                ? LocalDateTime.parse(timestamp.replace(' ', 'T')).toInstant(ZoneOffset.UTC)
                : timestamp.startsWith("-") ? Instant.EPOCH : Instant.MAX;
    }

    private static String words(Duration age) {
        return age.toHours() >= 48
                ? age.toDays() + "d " + age.toHoursPart() + "h"
                : age.toHours() + "h " + age.toMinutesPart() + "m";
    }
}
