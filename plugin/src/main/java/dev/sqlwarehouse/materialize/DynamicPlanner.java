package dev.sqlwarehouse.materialize;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.RefreshAnalysis;
import dev.sqlwarehouse.analysis.Split;
import dev.sqlwarehouse.compile.Fingerprint;
import dev.sqlwarehouse.compile.Materialization;
import dev.sqlwarehouse.compile.Model;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.engine.Key;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.materialize.Feed.Change;
import dev.sqlwarehouse.materialize.Feed.Reading;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Redirect;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.state.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/** Keeps a table equal to its query: untouched if no input changed, by the changed keys where that is proven, else in full. */
final class DynamicPlanner {
    private static final String QUERY = "query";
    private static final String METHOD = "method";
    private static final String ROWS = "rows";

    private final Site site;
    private final Model model;
    private final Materialization.Dynamic config;
    private final Upstream upstream;
    private final Workbench bench;
    private final Dialect dialect;
    private final List<Node> inputs;
    private final Feeds feeds;
    private final Versioned own;
    private final Position previous;
    private final List<Reading> readings = new ArrayList<>();
    private Position next = Position.NONE;

    DynamicPlanner(Site site, Model model, Materialization.Dynamic config, Upstream upstream) {
        this.site = site;
        this.model = model;
        this.config = config;
        this.upstream = upstream;
        this.bench = site.bench();
        this.dialect = site.dialect();
        this.inputs = upstream.inputsOf(model);
        this.feeds = new Feeds(site, upstream);
        this.own = new Versioned(bench, upstream.positions(), site.relation());
        this.previous = upstream.positions().of(site.relation());
    }

    Plan plan(RunOptions options) {
        return bench.atOneInstant(
                () -> refresh(model.info().config().flag("full_refresh").orElse(options.fullRefresh())));
    }

    private Plan refresh(boolean forced) {
        String sql = model.query().sql();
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
        Optional<RefreshKey> key = RefreshKey.choose(site, config.refreshKey(), splits, outputs, inputs, feeds);
        Map<Node, Feeds.Chosen> chosen = new LinkedHashMap<>();
        inputs.forEach(input -> chosen.put(input, feeds.choose(input, key.flatMap(found -> found.of(input)))));
        next = next.with(QUERY, Fingerprint.of(sql))
                .with(Versioned.KEY, key.map(found -> found.column().name()).orElse(""))
                .with(
                        METHOD,
                        Fingerprint.of(outputs + " " + key
                                + site.node().storage().options().properties()
                                + chosen.entrySet().stream()
                                        .map(feed -> feed.getValue().method() + feeds.columnsOf(feed.getKey()))
                                        .toList()));
        Optional<String> afresh =
                forced || bench.isRehearsal() ? Optional.of("fullRefresh") : reasonToStartAfresh(outputs);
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

    private Optional<String> reasonToStartAfresh(List<Column> outputs) {
        if (!site.holdsTable()
                || !site.builtAs().equals(Optional.of(model.kind()))
                || previous.get(Versioned.VERSION).isEmpty()) {
            return Optional.of("first build");
        }
        if (!previous.get(Versioned.UNSETTLED).isEmpty()) {
            return Optional.of("the last refresh broke off");
        }
        if (!previous.get(QUERY).equals(next.get(QUERY))) {
            return Optional.of("its SQL changed");
        }
        if (!previous.get(METHOD).equals(next.get(METHOD))) {
            return Optional.of("its config, or the columns or tracking of an input, changed");
        }
        boolean intact = count(site.sql()) == previous.number(ROWS)
                && site.storedColumns().size() == outputs.size();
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
        Staged rows = bench.stageReplacement(model.query().sql());
        Versioned.Next versioned = own.advance(next.with(ROWS, rows.rows()), Optional.empty());
        Plan replace = site.replaceWith(rows);
        return indexed(
                replace.withSteps(settle(replace.steps(), versioned.position())).saying("full: " + reason), key);
    }

    private Plan refreshKeys(RefreshKey refreshKey, List<Column> outputs) {
        Column column = refreshKey.column();
        String found =
                changes(Change.Keys.class).stream().map(Change.Keys::query).collect(joining(" union all "));
        Staged keys = bench.stage("select distinct " + dialect.cast("k", column.type()) + " as " + column.quoted()
                + " from (" + found + ") as found(k)");
        if (bench.isNothing(keys.rows())) {
            return unchanged(Optional.of(refreshKey));
        }
        Key key = Keys.observe(bench, keys.sql(), List.of(column));
        UnaryOperator<String> changed = value -> dialect.isAmong(value, keys.sql(), key);
        UnaryOperator<String> narrowed = asList(keys, key).orElse(changed);
        Map<Relation, String> parts = new HashMap<>();
        for (Node input : inputs) {
            Relation relation = Upstream.relationOf(input);
            refreshKey
                    .of(input)
                    .ifPresent(value -> parts.put(
                            relation,
                            bench.stageLookUp("select * from " + dialect.name(relation) + " as r where "
                                            + narrowed.apply(value))
                                    .sql()));
        }
        // Inputs that are read whole may give rows for other keys too, which are incomplete and so left out.
        String isChanged = changed.apply("r." + column.quoted());
        Staged rows = bench.stage("select * from "
                + SqlText.nested(Redirect.apply(model.query().sql(), parts)) + " as r where " + isChanged);
        long total = previous.number(ROWS)
                - count("(select 1 from " + site.sql() + " as r where " + isChanged + ")")
                + rows.rows();
        Versioned.Next versioned = own.advance(
                next.with(ROWS, total),
                Optional.of("(select " + column.quoted() + " as k from " + keys.sql() + ") as changed")
                        .filter(table -> upstream.feedsDynamicTable(model)));
        List<Step> writes = new ArrayList<>(
                Step.writes(dialect.replaceKeys(site.relation(), key, keys.sql(), outputs, rows.sql())));
        writes.addAll(versioned.steps());
        String preview = "(select * from " + site.sql() + " as r where not " + isChanged + " union all "
                + rows.selectAll() + ")";
        return indexed(Plan.of(settle(writes, versioned.position()), preview, rows.rows()), Optional.of(refreshKey))
                .saying("incremental by " + column.name() + ": " + Spelling.count(keys.rows(), "key"));
    }

    /** A filter that spells the keys out, where the engine gains by it and their text is exact. */
    private Optional<UnaryOperator<String>> asList(Staged keys, Key key) {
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
        readings.forEach(reading -> steps.addAll(reading.upkeep().get()));
        if (!dialect.hasTransactions() && !steps.isEmpty()) {
            steps.add(0, upstream.positions().move(site.relation(), previous.with(Versioned.UNSETTLED, true)));
        }
        steps.add(upstream.positions().move(site.relation(), position));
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
