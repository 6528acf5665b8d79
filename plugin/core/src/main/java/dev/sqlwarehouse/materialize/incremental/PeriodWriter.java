package dev.sqlwarehouse.materialize.incremental;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.changes.WriteLog;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.materialize.schema.SchemaEvolution;
import dev.sqlwarehouse.sql.Column;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Replaces the rows of a span of time in a microbatch model's table. A key is then held once, in its latest period. */
final class PeriodWriter {
    private final BuildTarget target;
    private final Dialect dialect;
    private final Staged batch;
    private final SchemaEvolution evolution;
    private final Column time;
    private final String inSpan;
    private final Optional<RowKey> key;
    private final Instant runEnd;

    /** Stored rows from {@code runEnd} on are not built again by this run, so their keys stay where they are. */
    PeriodWriter(
            BuildTarget target,
            Materialization.Microbatch config,
            ZoneId zone,
            Staged batch,
            Instant from,
            Instant to,
            Instant runEnd) {
        this.target = target;
        this.dialect = target.dialect();
        this.batch = batch;
        this.runEnd = runEnd;
        this.evolution = new SchemaEvolution(target, batch, config.upkeep().onSchemaChange());
        this.time = target.columnsNamed("event_time", List.of(config.eventTime()), evolution.written())
                .get(0);
        this.inSpan = within(dialect, zone, dialect.name(time), from, to);
        List<Column> columns = new KeyChecks(target, config.key()).in(evolution.written());
        // A key that includes the time cannot meet itself in another period.
        this.key = columns.isEmpty() || columns.contains(time)
                ? Optional.empty()
                : Optional.of(KeyChecks.observe(target.staging(), evolution.batchRows(), columns));
    }

    static String within(Dialect dialect, ZoneId zone, String time, Instant from, Instant to) {
        // A time that the clocks show twice is no single instant, so there the rows are compared by their own wall
        // clock.
        Function<Instant, String> value = bound -> zone.getRules()
                                .getValidOffsets(LocalDateTime.ofInstant(bound, ZoneOffset.UTC))
                                .size()
                        > 1
                ? dialect.functions(zone).timestamp(time)
                : time;
        return "(%s >= %s and %s < %s)".formatted(value.apply(from), literal(from), value.apply(to), literal(to));
    }

    Plan plan(WriteLog log) {
        return target.staging()
                .hashingJoins(
                        () -> key.map(own -> byKey(own, log)).orElseGet(() -> log.around(byTime(), target, inSpan)))
                .hashingJoins();
    }

    /** Returns a query for all that the table will hold. */
    String result() {
        return "select * from %s as t where not coalesce(%s, false)%s union all select * from %s as s"
                .formatted(
                        evolution.storedRows(),
                        inSpan,
                        key.map(own -> " and not " + comesAgain(own)).orElse(""),
                        incoming());
    }

    private Plan byTime() {
        List<String> writes = dialect.replaceWhere(target.relation(), time, inSpan, evolution.written(), incoming());
        // An empty batch still has to remove what the span held.
        return evolution.publish(
                writes, result(), batch.rows() > 0 || target.staging().anyRow(target.sql(), inSpan), batch.rows(), "");
    }

    private Plan byKey(RowKey own, WriteLog log) {
        List<Column> identity =
                Stream.concat(own.columns().stream(), Stream.of(time)).toList();
        Staged outdated = target.staging()
                .stage(
                        "select %1$s from %2$s as t where %3$s union all select %1$s from %2$s as t where not coalesce(%3$s, false) and %4$s"
                                .formatted(
                                        dialect.names("", identity), evolution.storedRows(), inSpan, comesAgain(own)));
        RowKey replaced = KeyChecks.observe(target.staging(), outdated.sql(), identity);
        List<String> writes =
                dialect.replaceKeys(target.relation(), replaced, outdated.sql(), evolution.written(), incoming());
        String removed = "(select * from %s as t where exists (select 1 from %s as s where %s))"
                .formatted(target.sql(), outdated.sql(), dialect.sameKey(replaced, "s", "t"));
        return log.logging(
                evolution.publish(writes, result(), batch.rows() + outdated.rows() > 0, batch.rows(), ""),
                target,
                Optional.of(removed),
                incoming());
    }

    private String comesAgain(RowKey own) {
        return "exists (select 1 from " + incoming() + " as s where " + dialect.sameKey(own, "s", "t") + ")";
    }

    private String incoming() {
        return key.map(own ->
                        "(select * from %s as s where not exists (select 1 from %s as later where later.%s >= %s and %s))"
                                .formatted(
                                        evolution.batchRows(),
                                        evolution.storedRows(),
                                        dialect.name(time),
                                        literal(runEnd),
                                        dialect.sameKey(own, "s", "later")))
                .orElseGet(evolution::batchRows);
    }
}
