package dev.sqlwarehouse.materialize.incremental;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Round;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.materialize.schema.SchemaEvolution;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.state.Position;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fills a table one period at a time, each in a publish of its own, and remembers how far it is complete. */
public final class MicrobatchPlanner {
    private static final String FINISHED = "finished until";

    private final Model model;
    private final Materialization.Microbatch config;
    private final RunOptions options;
    private final Upstream upstream;
    private final Dialect dialect;
    private final IncrementalStart continuity;
    private Position position;

    public MicrobatchPlanner(
            BuildTarget target, Model model, Materialization.Microbatch config, RunOptions options, Upstream upstream) {
        this.model = model;
        this.config = config;
        this.options = options;
        this.upstream = upstream;
        this.dialect = target.dialect();
        this.continuity = IncrementalStart.of(target, model, config.upkeep(), options, upstream.positions());
        this.position = continuity.position();
    }

    public List<Round> rounds() {
        Materialization.BatchSize size = config.size();
        Instant begin = size.startOf(config.begin());
        Instant resumed = Collections.max(List.of(
                begin,
                size.plus(Collections.min(List.of(finished(), size.startOf(options.asOf()))), -config.lookback())));
        Instant end = options.eventTimeEnd().orElse(options.asOf().plusNanos(1000));
        List<Round> rounds = new ArrayList<>();
        for (Instant start = options.eventTimeStart().map(size::startOf).orElse(resumed);
                start.isBefore(end);
                start = size.plus(start, 1)) {
            Instant batch = start;
            boolean first = rounds.isEmpty();
            rounds.add(target -> plan(target, batch, first));
        }
        if (rounds.isEmpty()) {
            throw new WarehouseException(
                    "there is no batch to build: the first would start after " + end,
                    "check begin, -DasOf and -DeventTimeEnd");
        }
        return rounds;
    }

    private Instant finished() {
        return position.get(FINISHED).isEmpty()
                ? config.size().startOf(config.begin())
                : Instant.parse(position.get(FINISHED));
    }

    private Plan plan(BuildTarget target, Instant start, boolean first) {
        Map<String, String> filtered = new HashMap<>();
        for (Node input : upstream.inputsOf(model)) {
            input.info()
                    .config()
                    .eventTime()
                    .ifPresent(time -> filtered.put(
                            input.id(),
                            "(select * from " + dialect.name(Upstream.relationOf(input)) + " where "
                                    + inPeriod(time, start) + ")"));
        }
        boolean replaces = first && continuity.afresh();
        Plan plan = DatabaseException.filling(
                (replaces ? model.query() : model.incrementalQuery()).sql(),
                filtered,
                query -> batch(target, query, start, replaces, filtered.isEmpty()));
        return remember(target, plan, start, config.size().plus(start, 1), replaces)
                .warning(first ? continuity.warnings() : List.of())
                .warning(
                        first && filtered.isEmpty()
                                ? List.of("no input has an event_time, so every batch reads all of them")
                                : List.of());
    }

    private String inPeriod(String time, Instant start) {
        return "(%1$s >= %2$s and %1$s < %3$s)"
                .formatted(time, literal(start), literal(config.size().plus(start, 1)));
    }

    private Plan batch(BuildTarget target, String query, Instant start, boolean replaces, boolean readsAll) {
        Column time = target.columnsNamed(
                        "event_time",
                        List.of(config.eventTime()),
                        target.bench().describe(query))
                .get(0);
        String own = "coalesce(" + inPeriod(dialect.name(time), start) + ", false)";
        var keys = new KeyChecks(target, config.key());
        String batch =
                keys.deduplicated(readsAll ? "select * from " + SqlText.nested(query) + " as q where " + own : query);
        Staged rows = replaces
                ? target.bench().stageReplacement(batch)
                : target.bench().stage(batch);
        KeyChecks.sample(target.bench(), rows.sql(), List.of(time), "not " + own)
                .ifPresent(found -> {
                    throw target.refusal(
                            "event_time",
                            "the batch from " + start + " gives " + found
                                    + " outside its period, which a later run could not replace",
                            "take event_time from an input that declares its own, or filter these rows");
                });
        if (!config.key().columns().isEmpty()) {
            keys.refuseDuplicates(rows.sql(), keys.in(target.bench().describe(rows.selectAll())));
        }
        return replaces
                ? target.replaceWith(rows)
                : replacePeriod(target, rows, time, inPeriod(dialect.name(time), start));
    }

    private Plan replacePeriod(BuildTarget target, Staged rows, Column time, String inBatch) {
        var evolution = new SchemaEvolution(target, rows, config.upkeep().onSchemaChange());
        Column stored = Column.find(evolution.columns(), time.name()).orElseThrow();
        List<String> writes = target.dialect()
                .replaceWhere(target.relation(), stored, inBatch, evolution.written(), evolution.batchRows());
        String result = "select * from %s as t where not coalesce(%s, false) union all select * from %s as s"
                .formatted(evolution.storedRows(), inBatch, evolution.batchRows());
        // An empty batch still has to remove what the period held.
        return evolution.publish(
                writes, result, rows.rows() > 0 || target.bench().anyRow(target.sql(), inBatch), rows.rows(), "");
    }

    // Only a period that has ended, and that leaves no gap before it, counts as finished.
    private Plan remember(BuildTarget target, Plan plan, Instant start, Instant end, boolean replaces) {
        List<Step> steps = new ArrayList<>(plan.steps());
        if (replaces) {
            steps.add(0, upstream.positions().move(target.relation(), position));
        }
        if (!start.isAfter(finished()) && end.isAfter(finished()) && !end.isAfter(options.asOf())) {
            position = position.with(FINISHED, DateTimeFormatter.ISO_INSTANT.format(end));
        }
        if (!position.equals(upstream.positions().of(target.relation()))) {
            steps.add(upstream.positions().move(target.relation(), position));
        }
        return plan.withSteps(steps)
                .saying("through "
                        + SqlText.timestamp(start)
                                .substring(0, config.size() == Materialization.BatchSize.HOUR ? 16 : 10));
    }
}
