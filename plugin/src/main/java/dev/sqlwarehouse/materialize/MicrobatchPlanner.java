package dev.sqlwarehouse.materialize;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.compile.Materialization;
import dev.sqlwarehouse.compile.Model;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Redirect;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.state.Position;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Fills a table one period at a time, each in a publish of its own, and remembers how far it is complete. */
final class MicrobatchPlanner {
    private static final String FINISHED = "finished until";

    private final Model model;
    private final Materialization.Microbatch config;
    private final RunOptions options;
    private final Upstream upstream;
    private final Continuity continuity;
    private Position position;

    MicrobatchPlanner(
            Site site, Model model, Materialization.Microbatch config, RunOptions options, Upstream upstream) {
        this.model = model;
        this.config = config;
        this.options = options;
        this.upstream = upstream;
        this.continuity = Continuity.of(site, model, config.upkeep(), options, upstream.positions());
        this.position = continuity.position();
    }

    List<Planner.Round> rounds() {
        Materialization.BatchSize size = config.size();
        Instant begin = size.startOf(config.begin());
        Instant resumed = Collections.max(List.of(
                begin,
                size.plus(Collections.min(List.of(finished(), size.startOf(options.asOf()))), -config.lookback())));
        Instant end = options.eventTimeEnd().orElse(options.asOf().plusNanos(1000));
        List<Planner.Round> rounds = new ArrayList<>();
        for (Instant start = options.eventTimeStart().map(size::startOf).orElse(resumed);
                start.isBefore(end);
                start = size.plus(start, 1)) {
            Instant batch = start;
            boolean first = rounds.isEmpty();
            rounds.add(site -> plan(site, batch, first));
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

    private Plan plan(Site site, Instant start, boolean first) {
        Instant end = config.size().plus(start, 1);
        boolean replaces = first && continuity.afresh();
        UnaryOperator<String> inBatch =
                time -> "(%1$s >= %2$s and %1$s < %3$s)".formatted(time, literal(start), literal(end));
        Map<Relation, String> filtered = new HashMap<>();
        for (Node input : upstream.inputsOf(model)) {
            Relation relation = Upstream.relationOf(input);
            input.info()
                    .config()
                    .text("event_time")
                    .ifPresent(time -> filtered.put(
                            relation,
                            "(select * from " + site.dialect().name(relation) + " where " + inBatch.apply(time) + ")"));
        }
        String query = Redirect.apply((replaces ? model.query() : model.incrementalQuery()).sql(), filtered);
        Column time = site.columnsNamed(
                        "event_time", List.of(config.eventTime()), site.bench().describe(query))
                .get(0);
        String own = "coalesce(" + inBatch.apply(time.quoted()) + ", false)";
        var keys = new Keys(site, config.key());
        String batch = keys.deduplicated(
                filtered.isEmpty() ? "select * from " + SqlText.nested(query) + " as q where " + own : query);
        Staged rows =
                replaces ? site.bench().stageReplacement(batch) : site.bench().stage(batch);
        Keys.sample(site.bench(), rows.sql(), List.of(time), "not " + own).ifPresent(found -> {
            throw site.refusal(
                    "event_time",
                    "the batch from " + start + " gives " + found
                            + " outside its period, which a later run could not replace",
                    "take event_time from an input that declares its own, or filter these rows");
        });
        if (!config.key().columns().isEmpty()) {
            keys.refuseDuplicates(rows.sql(), keys.in(site.bench().describe(rows.selectAll())));
        }
        Plan plan = replaces ? site.replaceWith(rows) : replacePeriod(site, rows, time, inBatch.apply(time.quoted()));
        return remember(site, plan, start, end, replaces)
                .warning(first ? continuity.warnings() : List.of())
                .warning(
                        first && filtered.isEmpty()
                                ? List.of("no input has an event_time, so every batch reads all of them")
                                : List.of());
    }

    private Plan replacePeriod(Site site, Staged rows, Column time, String inBatch) {
        var layout = new Layout(site, rows, config.upkeep().onSchemaChange());
        Column stored = Column.find(layout.columns(), time.name()).orElseThrow();
        List<String> writes =
                site.dialect().replaceWhere(site.relation(), stored, inBatch, layout.written(), layout.batchRows());
        String result = "select * from %s as t where not coalesce(%s, false) union all select * from %s as s"
                .formatted(layout.storedRows(), inBatch, layout.batchRows());
        // An empty batch still has to remove what the period held.
        return layout.publish(
                writes, result, rows.rows() > 0 || site.bench().anyRow(site.sql(), inBatch), rows.rows(), "");
    }

    // Only a period that has ended, and that leaves no gap before it, counts as finished.
    private Plan remember(Site site, Plan plan, Instant start, Instant end, boolean replaces) {
        List<Step> steps = new ArrayList<>(plan.steps());
        if (replaces) {
            steps.add(0, upstream.positions().move(site.relation(), position));
        }
        if (!start.isAfter(finished()) && end.isAfter(finished()) && !end.isAfter(options.asOf())) {
            position = position.with(FINISHED, end);
        }
        if (!position.equals(upstream.positions().of(site.relation()))) {
            steps.add(upstream.positions().move(site.relation(), position));
        }
        return plan.withSteps(steps)
                .saying("through "
                        + SqlText.timestamp(start)
                                .substring(0, config.size() == Materialization.BatchSize.HOUR ? 16 : 10));
    }
}
