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
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Round;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.state.Positions;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Fills a table one period at a time, and remembers how far it is complete. */
public final class MicrobatchPlanner {
    private static final String FINISHED = "finished until";
    private static final String ZONE = "zone";

    private final Model model;
    private final Materialization.Microbatch config;
    private final RunOptions options;
    private final Upstream upstream;
    private final IncrementalStart start;
    private final List<Instant> periods;

    public MicrobatchPlanner(
            BuildTarget target, Model model, Materialization.Microbatch config, RunOptions options, Upstream upstream) {
        this.model = model;
        this.config = config;
        this.options = options;
        this.upstream = upstream;
        this.start = adopting(target, IncrementalStart.of(target, model, config.upkeep(), options, upstream));
        this.periods = periods();
        refuseOtherZone(target);
    }

    private static ZoneId zoneOf(Position position) {
        return position.get(ZONE).isEmpty() ? TimeZones.UTC : ZoneId.of(position.get(ZONE));
    }

    /** Instants fall into other periods in another zone, so going on would leave some rows out and count others twice. */
    private void refuseOtherZone(BuildTarget target) {
        ZoneId before = zoneOf(start.position());
        if (start.afresh()
                || target.builtAs().isEmpty()
                || before.equals(options.zones().session())
                || model.storage().accessories().hooks(true).before().stream().anyMatch(Hook::setsTimeZone)) {
            return;
        }
        boolean withoutInstants = !timedInputs().isEmpty()
                && Stream.concat(
                                target.storedColumns().stream()
                                        .filter(column -> column.name().equalsIgnoreCase(config.eventTime())),
                                upstream.manifest().inputsOf(model).stream()
                                        .flatMap(input -> target
                                                .bench()
                                                .describe("select * from "
                                                        + target.dialect().name(Upstream.relationOf(input)))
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
                .map(time -> target.bench()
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
                        false,
                        found.reason(),
                        found.position().with(FINISHED, DateTimeFormatter.ISO_INSTANT.format(period)),
                        found.warnings()))
                .orElse(found);
    }

    /**
     * Each batch is published by itself, so that a long run that breaks off keeps what it has. But a rebuild must leave the old
     * table whole, and tests and post-hooks must see the finished one, so there all batches are gathered and published together.
     */
    public List<Round> rounds(BuildTarget first, boolean tested) {
        if (periods.size() > 1
                && !first.bench().isDryRun()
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
        return !model.storage().accessories().hooks(!start.afresh()).after().isEmpty();
    }

    private List<Instant> periods() {
        Materialization.BatchSize size = config.size();
        Instant resumed = Collections.max(List.of(
                size.startOf(config.begin()),
                size.plus(
                        Collections.min(List.of(finished(start.position()), size.startOf(options.localAsOf()))),
                        -config.lookback())));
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
                : writer(target, rows, period, endOf(period)).plan();
        return remember(target, plan, first, period).saying(through(period));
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
            target.bench().apply(writer(gathered, rows, period, endOf(period)).plan(), gathered.relation());
            target.bench().discard(rows);
        }
        Instant last = periods.get(periods.size() - 1);
        var all = new Staged(
                first.table(),
                first.sql(),
                target.bench()
                        .query("select count(*) from " + first.sql())
                        .get(0)
                        .count(0));
        Plan plan = start.afresh()
                ? target.replaceWith(all)
                : writer(target, all, from, endOf(last)).plan();
        return remember(target, plan, true, last).saying(periods.size() + " batches " + through(last));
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
                                                                : Upstream.relationOf(input)),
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
        Workbench bench = target.bench();
        Column time = target.columnsNamed("event_time", List.of(config.eventTime()), bench.describe(query))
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
        Staged rows = asReplacement ? bench.stageReplacement(batch) : bench.stage(batch);
        KeyChecks.sample(bench, rows.sql(), List.of(time), "not " + own).ifPresent(found -> {
            throw target.refusal(
                    "event_time",
                    "the batch from " + period + " gives " + found
                            + " outside its period, which a later run could not replace",
                    "take event_time from an input that declares its own, or filter these rows");
        });
        if (!config.key().columns().isEmpty()) {
            keys.refuseDuplicates(rows.sql(), keys.in(bench.describe(rows.selectAll())));
        }
        return rows;
    }

    /** What the query reads that declares an event time, the ephemeral models in it among them. */
    private List<Node> timedInputs() {
        return upstream.manifest().inputsAndEphemeralsOf(model).stream()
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
        Positions positions = upstream.positions();
        List<Step> steps = new ArrayList<>(plan.steps());
        boolean replaces = first && start.afresh();
        if (replaces) {
            steps.add(0, positions.move(target.relation(), start.position()));
        }
        Position position = start.position();
        Instant ended = Collections.min(List.of(endOf(last), config.size().startOf(options.localAsOf())));
        ZoneId zone = options.zones().session();
        if (!zone.equals(zoneOf(position))) {
            position = position.with(ZONE, zone.getId());
        }
        if (!periods.get(0).isAfter(finished(position)) && ended.isAfter(finished(position))) {
            position = position.with(FINISHED, DateTimeFormatter.ISO_INSTANT.format(ended));
        }
        if (replaces || !position.equals(positions.of(target.relation()))) {
            steps.add(positions.move(target.relation(), position));
        }
        return plan.withSteps(steps)
                .warning(first ? start.warnings() : List.of())
                .warning(
                        first && timedInputs().isEmpty()
                                ? List.of("no input has an event_time, so every batch reads all of them")
                                : List.of());
    }

    // The position may have been reached with another batch_size.
    private Instant finished(Position position) {
        return config.size()
                .startOf(position.get(FINISHED).isEmpty() ? config.begin() : Instant.parse(position.get(FINISHED)));
    }

    private Instant endOf(Instant period) {
        return config.size().plus(period, 1);
    }

    private String through(Instant period) {
        return "through "
                + SqlText.timestamp(period).substring(0, config.size() == Materialization.BatchSize.HOUR ? 16 : 10);
    }
}
