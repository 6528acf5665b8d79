package dev.sqlwarehouse.contract.histories;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.contract.histories.ExpectedTable.Line;
import dev.sqlwarehouse.contract.histories.History.Event;
import dev.sqlwarehouse.contract.histories.History.Feature;
import dev.sqlwarehouse.contract.histories.History.Kind;
import dev.sqlwarehouse.contract.histories.History.Night;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Plays a history on a real engine, and after each night holds the table to what is expected, or after a failure to the old rows. */
final class Replay {
    private static final int BAD = 900;

    private final History history;
    private final TestProject project;
    private final boolean transactional;
    private final Map<Integer, Line> source = new TreeMap<>();
    // After a fault, equal rows may stand for several states.
    private List<ExpectedTable> possible;
    private int factor = 1;
    private String type = "integer";
    private boolean hasDashboard;

    Replay(History history, TestProject project, TestEngine engine) {
        this.history = history;
        this.project = project;
        this.transactional = engine != TestEngine.TRINO;
        this.possible = List.of(ExpectedTable.unbuilt(history.kind()));
    }

    void run() {
        project.keepingOpen(() -> {
            project.sql(
                    "create schema raw; create table raw.t (id int, v int, seen date); create table raw.log (n int)");
            for (int day = 1; day <= history.nights().size(); day++) {
                play(history.nights().get(day - 1), day);
            }
        });
    }

    private void play(Night night, int day) {
        change(night, day);
        boolean tested = history.has(Feature.TESTS) && !night.events().contains(Event.UNTESTED);
        boolean fullRefresh = night.events().contains(Event.FULL_REFRESH);
        var lost = new AtomicBoolean();
        injectFault(night, lost);

        TestProject.Result result =
                project.attempt("build -DasOf=2024-01-0" + day + "T12:00" + (fullRefresh ? " -DfullRefresh" : "")
                        + (history.has(Feature.TESTS) && !tested ? " -Dexclude=resource_type:test" : ""));

        List<Line> rows = List.copyOf(source.values());
        List<ExpectedTable> allowed = new ArrayList<>();
        for (ExpectedTable before : possible) {
            List<ExpectedTable> publishes = before.after(rows, factor, day, fullRefresh, tested);
            ExpectedTable finished = publishes.get(publishes.size() - 1);
            boolean passes = !tested || finished.lines().stream().allMatch(line -> line.value() < BAD);
            if (!result.succeeded() && (lost.get() || !passes)) {
                allowed.add(before);
            }
            if (passes && (result.succeeded() || lost.get())) {
                allowed.addAll(result.succeeded() ? List.of(finished) : publishes);
            }
        }
        String seen = observe();
        possible = allowed.stream()
                .filter(state -> describe(state, rows).equals(seen))
                .distinct()
                .toList();
        assertThat(possible)
                .as(
                        "night %s left %s, and not one of %s:%n%s",
                        day,
                        seen,
                        allowed.stream().map(state -> describe(state, rows)).toList(),
                        result.output())
                .isNotEmpty();
    }

    private void change(Night night, int day) {
        source.values().removeIf(line -> line.value() == BAD);
        night.changes()
                .forEach((id, value) ->
                        source.compute(id, (key, old) -> value == 0 ? null : new Line(id, value, day, 0)));
        if (night.events().contains(Event.BAD_ROW)) {
            source.put(9, new Line(9, BAD, day, 0));
        }
        factor += night.events().contains(Event.NEW_LOGIC) ? 1 : 0;
        type = night.events().contains(Event.WIDER_TYPE) ? "bigint" : type;
        project.sql("delete from raw.t"
                + (source.isEmpty()
                        ? ""
                        : source.values().stream()
                                .map(line -> "(nullif(%s, 0), %s, date '2024-01-0%s')"
                                        .formatted(line.id(), line.value(), line.day()))
                                .collect(joining(", ", "; insert into raw.t values ", ""))));
        writeProject();
    }

    // A lease that is left behind would have to run out, and a commit that is said to have clashed has not happened.
    private void injectFault(Night night, AtomicBoolean lost) {
        boolean loses = night.events().contains(Event.LOST_CONNECTION);
        var remaining = new AtomicInteger(loses || night.events().contains(Event.CONFLICT) ? night.faultAt() : -1);
        project.beforeStatement(statement -> {
            boolean eligible = !statement.contains("run_lease")
                    && (loses
                            ? transactional || !statement.contains("positions")
                            : statement.matches("(?s)(insert|merge|delete|update) (?!.*(node_runs|owners)).*"));
            if (eligible
                    && (loses
                            ? remaining.decrementAndGet() == 0
                            : remaining.get() > 0 && remaining.updateAndGet(left -> Math.max(0, left - 12)) == 0)) {
                lost.set(loses);
                throw new DatabaseException(
                        new DatabaseException.Diagnosis(
                                loses ? DatabaseException.Kind.CONNECTION_LOST : DatabaseException.Kind.CONFLICT,
                                "injected",
                                0),
                        statement);
            }
        });
    }

    private boolean countsPublishes() {
        return transactional && history.has(Feature.LOGGING_HOOK);
    }

    private String describe(ExpectedTable state, List<Line> rows) {
        return (state.factor() == 0
                        ? "nothing"
                        : state.visible(rows).stream()
                                .map(Line::toString)
                                .sorted()
                                .toList())
                + (countsPublishes() ? " after " + state.publishes() : "");
    }

    private String observe() {
        String publishes = countsPublishes()
                ? " after " + project.rows("select count(*) from raw.log").get(0)
                : "";
        if (!project.relations("analytics").contains("m")) {
            return "nothing" + publishes;
        }
        String columns = history.kind() == Kind.SNAPSHOT
                ? "id, v, cast(extract(day from dbt_valid_from) as int) as opened, coalesce(cast(extract(day from dbt_valid_to) as int), 0) as closed"
                : "id, v, cast(extract(day from seen) as int) as opened, 0 as closed";
        String query = "select " + columns + " from analytics.m";
        if (history.has(Feature.DASHBOARD) && !hasDashboard) {
            // Trino refuses new columns under another's DEFINER view, which TrinoTest covers.
            project.sql("create view raw.dashboard" + (transactional ? "" : " security invoker") + " as " + query);
            hasDashboard = true;
        }
        return project.rows(hasDashboard ? "select * from raw.dashboard" : query).stream()
                        .sorted()
                        .toList()
                + publishes;
    }

    private void writeProject() {
        Kind kind = history.kind();
        boolean stream = kind == Kind.STREAM;
        String input = stream
                ? "${stream('changes')} where __change_type = 'INSERT'"
                : history.has(Feature.EPHEMERAL) ? "${ref('e')}" : "${source('raw', 't')}";
        String folder = kind == Kind.SNAPSHOT ? "snapshots" : "models";
        project.write(
                "models/e.sql",
                "<@config materialized='ephemeral' event_time='seen'/> select * from ${source('raw', 't')}");
        project.write(
                folder + "/m.sql",
                "<@config %s/> select id, cast(v * %s as %s) as v, seen from %s"
                        .formatted(config(), factor, type, input));
        project.write("models/m.yml", """
                sources: [{name: raw, tables: [{name: t, event_time: seen}]}]
                streams: [{name: changes, source: raw.t, show_initial_rows: true}]
                %s: [{name: m, columns: [{name: id, data_type: integer}, {name: seen, data_type: date}, {name: v, data_type: %s, data_tests: [%s]}]}]
                """.formatted(
                folder, type, history.has(Feature.TESTS) ? "{accepted_range: {max_value: " + (BAD - 1) + "}}" : ""));
    }

    private String config() {
        Kind kind = history.kind();
        String microbatch =
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='day' begin='2024-01-01'";
        String config = switch (kind) {
            case VIEW, TABLE, DYNAMIC -> "materialized='" + kind.name().toLowerCase(Locale.ROOT) + "'";
            case APPEND -> "materialized='incremental'";
            case MERGE, STREAM -> "materialized='incremental' unique_key='id'";
            case DELETE_INSERT -> "materialized='incremental' unique_key='id' incremental_strategy='delete+insert'";
            case MICROBATCH -> microbatch;
            case KEYED_MICROBATCH -> microbatch + " unique_key='id'";
            case SNAPSHOT -> "unique_key='id' strategy='check' check_cols=['v'] hard_deletes='invalidate'";
        };
        List<String> hooks = new ArrayList<>();
        if (history.has(Feature.LOGGING_HOOK)) {
            hooks.add("'insert into raw.log values (1)'");
        }
        if (history.has(Feature.INDEXING_HOOK) && transactional && kind != Kind.VIEW) {
            boolean staysUnseen = kind == Kind.DYNAMIC || kind == Kind.SNAPSHOT;
            hooks.add("is_incremental()?then('select 1', 'create index " + (staysUnseen ? "if not exists " : "")
                    + "by_hook on ${this} (seen)')");
        }
        boolean unique = !Set.of(Kind.APPEND, Kind.MICROBATCH, Kind.SNAPSHOT).contains(kind);
        return config + " post_hook=[" + String.join(", ", hooks) + "]"
                + (history.has(Feature.INDEX) && kind != Kind.VIEW
                        ? " indexes=[{'columns': ['id'], 'unique': " + unique + "}]"
                        : "")
                + (history.has(Feature.GRANTS) && transactional ? " grants={'select': ['public']}" : "")
                + (history.has(Feature.CONTRACT) && kind != Kind.SNAPSHOT ? " contract={'enforced': true}" : "");
    }
}
