package dev.sqlwarehouse.materialize.dynamic;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.refresh.RefreshAnalysis;
import dev.sqlwarehouse.analysis.refresh.Split;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.dynamic.ChangeDetector.Change;
import dev.sqlwarehouse.materialize.dynamic.ChangeDetector.Reading;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.materialize.plan.Workbench;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/** Keeps a table equal to its query: untouched if no input changed, by the changed keys where that is proven, else in full. */
public final class DynamicPlanner {
    private static final String QUERY = "query";
    private static final String METHOD = "method";
    private static final String ROWS = "rows";

    private final BuildTarget target;
    private final Model model;
    private final Materialization.Dynamic config;
    private final Upstream upstream;
    private final Workbench bench;
    private final Dialect dialect;
    private final List<Node> inputs;
    private final ChangeDetectors feeds;
    private final ChangeLog own;
    private final Position previous;
    private final List<Reading> readings = new ArrayList<>();
    private Position next = Position.NONE;

    public DynamicPlanner(BuildTarget target, Model model, Materialization.Dynamic config, Upstream upstream) {
        this.target = target;
        this.model = model;
        this.config = config;
        this.upstream = upstream;
        this.bench = target.bench();
        this.dialect = target.dialect();
        this.inputs = upstream.inputsOf(model);
        this.feeds = new ChangeDetectors(target, upstream);
        this.own = new ChangeLog(bench, upstream.positions(), target.relation());
        this.previous = upstream.positions().of(target.relation());
    }

    public Plan plan(RunOptions options) {
        return bench.atOneInstant(
                () -> refresh(model.info().config().fullRefresh().orElse(options.fullRefresh())));
    }

    private Plan refresh(boolean forced) {
        String sql = model.query().text();
        List<Column> outputs = bench.describe(sql);
        RefreshAnalysis analysis = RefreshAnalysis.of(sql, feeds.columnNames(inputs));
        if (analysis instanceof RefreshAnalysis.Changing changing) {
            return rebuild(changing.reason(), Optional.empty());
        }
        if (analysis instanceof RefreshAnalysis.Unproven unproven
                && config.refreshKey().isEmpty()) {
            return rebuild(unproven.reason(), Optional.empty());
        }
        List<Split> splits = analysis instanceof RefreshAnalysis.Proven proven ? proven.splits() : List.of();
        Optional<RefreshKey> key = RefreshKey.choose(target, config.refreshKey(), splits, outputs, inputs, feeds);
        Map<Node, ChangeDetectors.Chosen> chosen = new LinkedHashMap<>();
        inputs.forEach(input -> chosen.put(input, feeds.choose(input, key.flatMap(found -> found.of(input)))));
        next = next.with(QUERY, Fingerprint.of(model.query().sql().asWritten()))
                .with(ChangeLog.KEY, key.map(found -> found.column().name()).orElse(""))
                .with(METHOD, methodOf(outputs, key, chosen));
        Optional<String> afresh =
                forced || bench.isDryRun() ? Optional.of("fullRefresh") : reasonToStartAfresh(outputs);
        chosen.forEach((input, feed) -> {
            Reading reading = feed.feed().read(afresh.isPresent() ? Position.NONE : previous.nested(input.id()));
            readings.add(reading);
            next = next.with(input.id(), reading.position());
        });
        Optional<String> unknown = afresh.or(() -> changes(Change.Unknown.class).stream()
                .findFirst()
                .map(change -> key.isEmpty() && analysis instanceof RefreshAnalysis.Proven proven
                        ? proven.whyNone()
                        : change.reason()));
        if (unknown.isPresent()) {
            return rebuild(unknown.get(), key);
        }
        return changes(Change.Keys.class).isEmpty() ? unchanged(key) : refreshKeys(key.orElseThrow(), outputs);
    }

    /** A fingerprint of all that the stored positions depend on, besides the query. */
    private String methodOf(List<Column> outputs, Optional<RefreshKey> key, Map<Node, ChangeDetectors.Chosen> chosen) {
        List<String> detection = chosen.entrySet().stream()
                .map(input -> input.getValue().method() + StoredText.columns(feeds.columnsOf(input.getKey())))
                .toList();
        return Fingerprint.of(StoredText.columns(outputs) + " " + StoredText.optional(key.map(RefreshKey::stored))
                + StoredText.map(target.node().storage().options().properties()) + StoredText.list(detection));
    }

    private Optional<String> reasonToStartAfresh(List<Column> outputs) {
        if (!target.holdsTable()
                || !target.builtAs().equals(Optional.of(model.kind()))
                || previous.get(ChangeLog.VERSION).isEmpty()) {
            return Optional.of("first build");
        }
        if (!previous.get(ChangeLog.UNSETTLED).isEmpty()) {
            return Optional.of("the last refresh broke off");
        }
        if (!previous.get(QUERY).equals(next.get(QUERY))) {
            return Optional.of("its SQL changed");
        }
        if (!previous.get(METHOD).equals(next.get(METHOD))) {
            return Optional.of("its config, or the columns or tracking of an input, changed");
        }
        boolean intact = count(target.sql()) == previous.number(ROWS)
                && target.storedColumns().size() == outputs.size();
        return intact ? Optional.empty() : Optional.of("something else wrote to the table");
    }

    private <C extends Change> List<C> changes(Class<C> kind) {
        return readings.stream()
                .map(Reading::change)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    private Plan unchanged(Optional<RefreshKey> key) {
        Position stays = own.stay(next.with(ROWS, previous.number(ROWS)));
        List<Step> steps = stays.equals(previous) ? List.of() : settle(List.of(), stays);
        return indexed(new Plan(steps, Optional.empty(), OptionalLong.of(0), "unchanged", List.of()), key);
    }

    private Plan rebuild(String reason, Optional<RefreshKey> key) {
        Staged rows = bench.stageReplacement(model.query().text());
        ChangeLog.Next versioned = own.advance(next.with(ROWS, rows.rows()), Optional.empty());
        Plan replace = target.replaceWith(rows);
        return indexed(
                replace.withSteps(settle(replace.steps(), versioned.position())).saying("full: " + reason), key);
    }

    private Plan refreshKeys(RefreshKey refreshKey, List<Column> outputs) {
        Column column = refreshKey.column();
        String found =
                changes(Change.Keys.class).stream().map(Change.Keys::query).collect(joining(" union all "));
        Staged keys = bench.stage("select distinct " + dialect.cast("k", column.type()) + " as " + dialect.name(column)
                + " from (" + found + ") as found(k)");
        if (bench.isNothing(keys.rows())) {
            return unchanged(Optional.of(refreshKey));
        }
        RowKey key = KeyChecks.observe(bench, keys.sql(), List.of(column));
        UnaryOperator<String> changed = value -> dialect.isAmong(value, keys.sql(), key);
        UnaryOperator<String> narrowed = asList(keys, key).orElse(changed);
        Map<String, String> parts = new HashMap<>();
        for (Node input : inputs) {
            Relation relation = Upstream.relationOf(input);
            refreshKey
                    .of(input)
                    .ifPresent(value -> parts.put(
                            input.id(),
                            bench.stageLookUp("select * from " + dialect.name(relation) + " as r where "
                                            + narrowed.apply(value))
                                    .sql()));
        }
        // Inputs that are read whole may give rows for other keys too, which are incomplete and so left out.
        String isChanged = changed.apply("r." + dialect.name(column));
        Staged rows = DatabaseException.filling(
                model.query().sql(),
                parts,
                query -> bench.stage("select * from " + SqlText.nested(query) + " as r where " + isChanged));
        long total = previous.number(ROWS)
                - count("(select 1 from " + target.sql() + " as r where " + isChanged + ")")
                + rows.rows();
        ChangeLog.Next versioned = own.advance(
                next.with(ROWS, total),
                Optional.of("(select " + dialect.name(column) + " as k from " + keys.sql() + ") as changed")
                        .filter(table -> upstream.feedsDynamicTable(model)));
        List<Step> writes = new ArrayList<>(
                Step.writes(dialect.replaceKeys(target.relation(), key, keys.sql(), outputs, rows.sql())));
        writes.addAll(versioned.steps());
        String preview = "(select * from " + target.sql() + " as r where not " + isChanged + " union all "
                + rows.selectAll() + ")";
        return indexed(Plan.of(settle(writes, versioned.position()), preview, rows.rows()), Optional.of(refreshKey))
                .saying("incremental by " + column.name() + ": " + Spelling.count(keys.rows(), "key"));
    }

    /** A filter that spells the keys out, where the engine gains by it and their text is exact. */
    private Optional<UnaryOperator<String>> asList(Staged keys, RowKey key) {
        SqlType type = key.columns().get(0).type();
        boolean spellable = type instanceof SqlType.Text || type instanceof SqlType.Whole;
        if (!spellable || !key.nullable().isEmpty() || keys.rows() > dialect.mostListedKeys()) {
            return Optional.empty();
        }
        String list = bench.query(keys.selectAll()).stream()
                .map(row -> type instanceof SqlType.Text ? SqlText.literal(row.text(0)) : row.text(0))
                .collect(joining(", "));
        return Optional.of(value -> "(" + value + ") in (" + list + ")");
    }

    /** Where rows and position cannot commit together, a mark goes first, and a run that finds it rebuilds in full. */
    private List<Step> settle(List<Step> writes, Position position) {
        List<Step> steps = new ArrayList<>(writes);
        readings.forEach(reading -> reading.digests().ifPresent(digests -> steps.addAll(digests.keep())));
        if (!dialect.hasTransactions() && !steps.isEmpty()) {
            steps.add(0, upstream.positions().move(target.relation(), previous.with(ChangeLog.UNSETTLED, "true")));
        }
        steps.add(upstream.positions().move(target.relation(), position));
        return steps;
    }

    private Plan indexed(Plan plan, Optional<RefreshKey> key) {
        return plan.lookingUpBy(key.map(found -> found.column().name()));
    }

    private long count(String from) {
        return bench.query("select count(*) from " + from + " as counted")
                .get(0)
                .count(0);
    }
}
