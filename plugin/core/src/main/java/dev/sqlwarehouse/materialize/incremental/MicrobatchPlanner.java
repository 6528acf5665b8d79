package dev.sqlwarehouse.materialize.incremental;

import dev.sqlwarehouse.compile.render.Ephemerals;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.changes.WriteLog;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Round;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.IncrementalState;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Fills a table one period at a time, and remembers how far it is complete. */
public final class MicrobatchPlanner {

    private final Model model;
    private final Materialization.Microbatch config;
    private final RunOptions options;
    private final Planning planning;
    private final IncrementalStart start;
    private final List<Instant> periods;
    private final WriteLog log;

    public MicrobatchPlanner(
            BuildTarget target, Model model, Materialization.Microbatch config, RunOptions options, Planning planning) {
        this.model = model;
        this.config = config;
        this.options = options;
        this.planning = planning;
        this.start = adopting(target, IncrementalStart.of(target, model, config.upkeep(), options, planning));
        this.periods = periods();
        this.log = new WriteLog(planning, target.dialect(), model);
        refuseOtherZone(target);
    }

    /** Instants fall into other periods in another zone, so going on would leave some rows out and count others twice. */
    private void refuseOtherZone(BuildTarget target) {
        ZoneId before = start.state().periods().zone();
        if (start.afresh()
                || target.builtAs().isEmpty()
                || before.equals(options.zones().session())
                || model.storage().hooks(true).before().stream().anyMatch(Hook::setsTimeZone)) {
            return;
        }
        boolean withoutInstants = !timedInputs().isEmpty()
                && Stream.concat(
                                target.storedColumns().stream()
                                        .filter(column -> column.name().equalsIgnoreCase(config.eventTime())),
                                planning.manifest().inputsOf(model).stream()
                                        .flatMap(input -> target
                                                .staging()
                                                .describe("select * from "
                                                        + target.dialect().name(Planning.relationOf(input)))
                                                .stream()))
                        .noneMatch(column -> column.type() instanceof SqlType.Timestamp timestamp && timestamp.zoned());
        if (!withoutInstants) {
            throw new WarehouseException(
                    "its periods were counted in " + before + ", and this run counts them in "
                            + options.zones().session() + "; nothing was written",
                    "rebuild it with -DfullRefresh, or set warehouse.timeZone=" + before);
        }
    }

    /** A table that another tool filled counts as finished up to its latest row. Its inputs may no longer hold the early periods. */
    private IncrementalStart adopting(BuildTarget target, IncrementalStart found) {
        if (found.afresh() || target.builtAs().isPresent()) {
            return found;
        }
        return Column.find(target.storedColumns(), config.eventTime())
                .map(time -> target.staging()
                        .query("select %s from %s where %s"
                                .formatted(
                                        target.dialect()
                                                .localTime(
                                                        "max("
                                                                + target.dialect()
                                                                        .name(time) + ")",
                                                        time.type(),
                                                        options.zones().session()),
                                        target.sql(),
                                        PeriodWriter.within(
                                                target.dialect(),
                                                options.zones().session(),
                                                target.dialect().name(time),
                                                config.begin(),
                                                endOf(config.size().startOf(options.localAsOf())))))
                        .get(0)
                        .cells()
                        .get(0))
                .map(latest -> config.size()
                        .startOf(LocalDateTime.parse(latest.replace(' ', 'T')).toInstant(ZoneOffset.UTC)))
                .map(period -> new IncrementalStart(
                        found.rebuild(),
                        found.state()
                                .with(new IncrementalState.Periods(
                                        Optional.of(period),
                                        found.state().periods().zone())),
                        found.warnings()))
                .orElse(found);
    }

    /**
     * Each batch is published by itself, so that a long run that breaks off keeps what it has. But a rebuild must leave the old
     * table whole, and tests and post-hooks must see the finished one, so there all batches are gathered and published together.
     */
    public List<Round> rounds(BuildTarget first, boolean tested) {
        if (periods.size() > 1
                && !first.staging().isDryRun()
                && (tested
                        || hasPostHooks()
                        || (start.afresh() && first.existing().isPresent()))) {
            return List.of(this::allTogether);
        }
        return periods.stream()
                .<Round>map(period -> target -> alone(target, period))
                .toList();
    }

    private boolean hasPostHooks() {
        return !model.storage().hooks(!start.afresh()).after().isEmpty();
    }

    private List<Instant> periods() {
        Materialization.BatchSize size = config.size();
        Instant resumed = Collections.max(List.of(
                size.startOf(config.begin()),
                size.plus(
                        Collections.min(List.of(finished(), size.startOf(options.localAsOf()))), -config.lookback())));
        Instant end = options.eventTimeEnd().orElse(options.localAsOf().plusNanos(1000));
        List<Instant> all = Stream.iterate(
                        options.eventTimeStart().map(size::startOf).orElse(resumed), end::isAfter, this::endOf)
                .toList();
        if (all.isEmpty()) {
            throw new WarehouseException(
                    "there is no batch to build: the first would start after " + end,
                    "check begin, -DasOf and -DeventTimeEnd");
        }
        return all;
    }

    private Plan alone(BuildTarget target, Instant period) {
        boolean first = period.equals(periods.get(0));
        boolean replaces = first && start.afresh();
        Staged rows = stage(target, period, replaces, replaces, Map.of());
        Plan plan = replaces
                ? target.replaceWith(rows)
                : writer(target, rows, period, endOf(period)).plan(log);
        return remember(target, plan, first, period).withDetail(through(period));
    }

    private Plan allTogether(BuildTarget target) {
        Instant from = periods.get(0);
        Staged first = stage(target, from, start.afresh(), true, Map.of());
        BuildTarget gathered = target.inScratch(first);
        boolean readsItself = model.incrementalQuery().sql().tablesRead().contains(model.id());
        for (Instant period : periods.subList(1, periods.size())) {
            // A batch that reads its own table finds the earlier batches there.
            Map<String, String> own = !readsItself
                    ? Map.of()
                    : Map.of(
                            model.id(),
                            start.afresh()
                                    ? gathered.sql()
                                    : SqlText.nested(
                                            writer(target, first, from, period).result()));
            Staged rows = stage(target, period, false, false, own);
            target.staging().apply(writer(gathered, rows, period, endOf(period)).plan(log), gathered.relation());
            target.staging().discard(rows);
        }
        Instant last = periods.get(periods.size() - 1);
        var all = new Staged(
                first.table(),
                first.sql(),
                target.staging()
                        .query("select count(*) from " + first.sql())
                        .get(0)
                        .count(0));
        Plan plan = start.afresh()
                ? target.replaceWith(all)
                : writer(target, all, from, endOf(last)).plan(log);
        return remember(target, plan, true, last).withDetail(periods.size() + " batches " + through(last));
    }

    private PeriodWriter writer(BuildTarget target, Staged rows, Instant from, Instant to) {
        return new PeriodWriter(
                target, config, options.zones().session(), rows, from, to, endOf(periods.get(periods.size() - 1)));
    }

    private Staged stage(
            BuildTarget target, Instant period, boolean fromNothing, boolean asReplacement, Map<String, String> own) {
        Map<String, String> holes = new HashMap<>(own);
        timedInputs()
                .forEach(input -> holes.put(
                        input.id(),
                        "(select * from %s where %s)"
                                .formatted(
                                        target.dialect()
                                                .name(
                                                        input instanceof Buildable built && built.isEphemeral()
                                                                ? Ephemerals.cte(input.name())
                                                                : Planning.relationOf(input)),
                                        PeriodWriter.within(
                                                target.dialect(),
                                                options.zones().session(),
                                                input.info()
                                                        .config()
                                                        .eventTime()
                                                        .orElseThrow(),
                                                period,
                                                endOf(period)))));
        return DatabaseException.filling(
                (fromNothing ? model.query() : model.incrementalQuery()).sql().withoutUnfilteredHoles(),
                holes,
                query -> stage(target, query, period, asReplacement));
    }

    private Staged stage(BuildTarget target, String query, Instant period, boolean asReplacement) {
        StagingArea staging = target.staging();
        Column time = target.columnsNamed("event_time", List.of(config.eventTime()), staging.describe(query))
                .get(0);
        String own = "coalesce("
                + PeriodWriter.within(
                        target.dialect(),
                        options.zones().session(),
                        target.dialect().name(time),
                        period,
                        endOf(period))
                + ", false)";
        var keys = new KeyChecks(target, config.key());
        String batch = keys.deduplicated(
                timedInputs().isEmpty() ? "select * from " + SqlText.nested(query) + " as q where " + own : query);
        Staged rows = asReplacement ? staging.stageReplacement(batch) : staging.stage(batch);
        KeyChecks.sample(staging, rows.sql(), List.of(time), "not " + own).ifPresent(found -> {
            throw target.refusal(
                    "event_time",
                    "the batch from " + period + " gives " + found
                            + " outside its period, which a later run could not replace",
                    "take event_time from an input that declares its own, or filter these rows");
        });
        if (!config.key().columns().isEmpty()) {
            keys.refuseDuplicates(rows.sql(), keys.in(staging.describe(rows.selectAll())));
        }
        return rows;
    }

    /** Returns what the query reads that declares an event time, the ephemeral models in it among them. */
    private List<Node> timedInputs() {
        return planning.manifest().inputsAndEphemeralsOf(model).stream()
                .filter(input -> input.info().config().eventTime().isPresent())
                .filter(input -> model.queries().stream()
                        .anyMatch(query -> query.sql()
                                .withoutUnfilteredHoles()
                                .tablesRead()
                                .contains(input.id())))
                .toList();
    }

    // Only a period that has ended, and that leaves no gap before it, counts as finished.
    private Plan remember(BuildTarget target, Plan plan, boolean first, Instant last) {
        Positions.Entry<IncrementalState> entry = planning.positions().ofIncremental(target.relation());
        List<Step> steps = new ArrayList<>(plan.steps());
        boolean replaces = first && start.afresh();
        if (replaces) {
            steps.add(0, entry.save(start.state()));
        }
        Instant ended = Collections.min(List.of(endOf(last), config.size().startOf(options.localAsOf())));
        boolean advances = !periods.get(0).isAfter(finished()) && ended.isAfter(finished());
        IncrementalState next = start.state()
                .with(new IncrementalState.Periods(
                        advances ? Optional.of(ended) : start.state().periods().finishedUntil(),
                        options.zones().session()));
        steps.addAll(replaces ? List.of(entry.save(next)) : entry.saveIfChanged(next));
        return plan.withSteps(steps)
                .warning(first ? start.warnings() : List.of())
                .warning(
                        first && timedInputs().isEmpty()
                                ? List.of("no input has an event_time, so every batch reads all of them")
                                : List.of());
    }

    // The position may have been reached with another batch_size.
    private Instant finished() {
        return config.size().startOf(start.state().periods().finishedUntil().orElse(config.begin()));
    }

    private Instant endOf(Instant period) {
        return config.size().plus(period, 1);
    }

    private String through(Instant period) {
        return "through "
                + SqlText.timestamp(period).substring(0, config.size() == Materialization.BatchSize.HOUR ? 16 : 10);
    }
}
