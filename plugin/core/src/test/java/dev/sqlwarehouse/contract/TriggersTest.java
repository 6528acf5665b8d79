package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.Application;
import dev.sqlwarehouse.testing.Server;
import dev.sqlwarehouse.testing.TestEngine;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Triggers give the deltas of a source that anyone writes to, and never stand in a writer's way. */
@Tag("postgres")
class TriggersTest extends ProjectTest {
    private static final String SUMS = "select state, count(*) as n, sum(v) as v from ";
    private static final String WRITE =
            "insert into raw.t values (9, 'paid', 90); update raw.t set v = v + 1 where id = 1";

    private Application application;

    TriggersTest() {
        super(TestEngine.POSTGRES);
    }

    @BeforeEach
    void declare() {
        application = new Application(project(), project().server());
        project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t, change_tracking: triggers}]}]");
        model("m", DYNAMIC, SUMS + "${source('raw', 't')} group by state");
        sql("create type raw.state as enum ('new', 'paid')");
        source("id int, state raw.state, v float8", "(1, 'new', 1), (2, 'new', 2), (3, 'paid', 4)");
    }

    private String refreshed() {
        String output = succeeds("run");
        assertThat(project().rows("select * from analytics.m"))
                .as(output)
                .containsExactlyInAnyOrderElementsOf(project().rows(SUMS + "raw.t group by state"));
        return output;
    }

    private String log() {
        return "analytics__state."
                + project().relations("analytics__state").stream()
                        .filter(name -> name.startsWith("changes_"))
                        .findFirst()
                        .orElseThrow();
    }

    @Test
    void everyKindOfWriteIsFollowedAndThenTrimmed() {
        sql(
                "alter table raw.t add primary key (id); create table raw.u (id int primary key); insert into raw.u select generate_series(1, 9); alter table raw.t add foreign key (id) references raw.u on delete cascade");
        refreshed();
        for (String write : List.of(
                WRITE,
                "delete from raw.u where id = 2",
                "insert into raw.t values (1, 'paid', 0), (5, null, 5) on conflict (id) do update set state = excluded.state",
                "merge into raw.t using raw.u on t.id = u.id when matched and t.id = 3 then delete when not matched and u.id = 7 then insert values (7, 'new', 0.25)",
                "set session_replication_role = replica; set extra_float_digits = -9; update raw.t set v = 1234567.125 where id = 5")) {
            application.sql(write);
            assertThat(refreshed()).contains("incremental");
            assertRows("select count(*) from " + log(), "0");
        }
        assertThat(refreshed()).contains("unchanged");
    }

    @Test
    void aLateCommitIsReadOnceAndAWriterNeedsNoPrivilegeOnTheLog() throws SQLException {
        refreshed();
        String writer = application.newLogin();
        sql("grant usage on schema raw to %1$s; grant insert on raw.t to %1$s".formatted(writer));
        try (java.sql.Connection late = new Server(project().server().url(), writer, "pw-" + writer).connect();
                java.sql.Statement statement = late.createStatement()) {
            late.setAutoCommit(false);
            statement.execute(
                    "insert into raw.t values (8, 'new', 80); savepoint s; insert into raw.t values (7, 'new', 70); rollback to s");
            sql(WRITE);
            assertThat(refreshed()).contains("incremental");
            late.commit();
        }

        assertThat(refreshed()).contains("incremental");
        assertThat(refreshed()).contains("unchanged");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "truncate raw.t; WRITE",
                "alter table raw.t disable trigger all; WRITE; alter table raw.t enable trigger all",
                "drop table LOG; WRITE",
                "drop table LOG, LOG_gaps; WRITE",
                "alter table LOG add check (sign = 0) not valid; WRITE",
                "alter table LOG rename to elsewhere; WRITE; alter table analytics__state.elsewhere rename to NAME",
                "drop function LOG cascade; WRITE",
                "alter table raw.t rename v to w; insert into raw.t values (8, 'new', 8); alter table raw.t rename w to v",
                "alter table raw.t add x int; WRITE; alter table raw.t drop x",
                "alter table raw.t alter v type float8 using v * 2",
                "WRITE; alter type raw.state rename value 'paid' to 'settled'; alter type raw.state rename value 'new' to 'paid'",
                "alter table raw.t rename to old; create table raw.t (like raw.old); WRITE; insert into raw.old values (7, 'new', 7)"
            })
    void whatTheLogMissesCausesOneRebuildAndFailsNoWrite(String event) {
        refreshed();
        application.sql(event.replace("WRITE", WRITE)
                .replace("LOG", log())
                .replace("NAME", log().replace("analytics__state.", "")));

        assertThat(refreshed()).contains("full");

        sql(WRITE);
        assertThat(refreshed()).contains("incremental");
    }

    /** A dump brings the log's rows with the transactions' numbers of another server, and makes every object anew. */
    @Test
    void theRowsOfARestoredLogAreNeverRead() {
        refreshed();
        String future = project().rows("select txid_current() + 50").get(0);
        application.sql(
                "insert into %1$s values (%2$s, 1, '(6,new,600)'); create table analytics__state.restored as table %1$s; drop table %1$s; alter table analytics__state.restored rename to %3$s"
                        .formatted(log(), future, log().replace("analytics__state.", "")));
        refreshed();
        IntStream.range(0, 50).forEach(unused -> project().rows("select txid_current()"));

        assertThat(refreshed()).contains("unchanged");
    }

    @Test
    void partitionsAreFollowedWhicheverIsWrittenTo() {
        sql("""
                drop table raw.t; create table raw.t (id int, state raw.state, v float8) partition by range (id);
                create table raw.low partition of raw.t for values from (0) to (10);
                create table raw.high (v float8, state raw.state, id int); alter table raw.t attach partition raw.high for values from (10) to (20);
                insert into raw.t values (1, 'new', 1), (2, 'new', 2)""");
        refreshed();
        sql(
                "update raw.t set id = 11, v = 5 where id = 1; insert into raw.high values (7, 'paid', 12); delete from raw.low");
        assertThat(refreshed()).contains("incremental");

        for (String change : List.of(
                "create table raw.more partition of raw.t for values from (20) to (30); insert into raw.more values (21, 'new', 21)",
                "create table raw.brief partition of raw.t default; insert into raw.t values (99, 'new', 99); drop table raw.brief",
                "truncate raw.more",
                "alter table raw.t detach partition raw.high")) {
            sql(change);
            assertThat(refreshed()).as(change).doesNotContain("incremental");
        }
        sql("insert into raw.high values (1, 'new', 13)");
        assertThat(refreshed()).contains("unchanged");
    }

    @Test
    void aReaderThatWasAwayWhileTheLogWasTrimmedRebuilds() {
        model("other", DYNAMIC, FROM_T);
        refreshed();
        project().delete("models/other.sql");
        sql(WRITE);
        refreshed();
        model("other", DYNAMIC, FROM_T);

        assertThat(refreshed()).containsPattern("other dynamic.* full");

        assertRows("select id, v from analytics.other", "1|2.0", "2|2.0", "3|4.0", "9|90.0");
    }

    @Test
    void aStreamTakesEachChangeOnceWithoutComparing() {
        project().write("models/streams.yml", "streams: [{name: changes, source: raw.t}]");
        model("c", "materialized='incremental'", "select id, __change_type as change from ${stream('changes')}");
        refreshed();
        List<String> statements = new CopyOnWriteArrayList<>();
        project().beforeStatement(statements::add);
        sql(WRITE);
        succeeds("run -Dselect=m");
        refreshed();
        assertThat(statements)
                .noneMatch(statement ->
                        statement.matches("(?s)create temporary table \\S+ as\\s+select \\* from \"raw\".\"t\"\\s*"));
        sql("truncate raw.t");

        refreshed();

        assertRows(
                "select id, change, count(*) from analytics.c group by 1, 2",
                "1|DELETE|2",
                "1|INSERT|1",
                "9|INSERT|1",
                "9|DELETE|1",
                "2|DELETE|1",
                "3|DELETE|1");
    }

    @Test
    void aReadersOwnHookMayWriteToTheSource() {
        model(
                "m",
                DYNAMIC + " pre_hook=\"insert into raw.t values (5, 'new', 5)\"",
                SUMS + "${source('raw', 't')} group by state");
        IntStream.range(0, 3).forEach(unused -> refreshed());
    }

    @Test
    void aLoginThatDoesNotOwnTheSourceIsToldWhatItsOwnerMustRun() {
        String builder = application.newLogin();
        sql("grant create on database %2$s to %1$s; grant usage on schema raw to %1$s; grant select on raw.t to %1$s"
                .formatted(builder, project().rows("select current_database()").get(0)));
        String run = "run -Dwarehouse.user=%s -Dwarehouse.password=pw-%1$s".formatted(builder);
        String output = fails(run);
        assertThat(output).contains("models/sources.yml:1: only the owner of raw.t");

        application.sql(output.substring(output.indexOf("create trigger"))
                .lines()
                .findFirst()
                .orElseThrow());
        succeeds(run);
        sql(WRITE);

        assertThat(succeeds(run)).contains("incremental");
    }

    @Test
    void onlyARealRunAddsTriggersAndPruneRemovesThem() {
        String triggers = "select count(*) from pg_trigger where tgrelid = 'raw.t'::regclass";
        project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}]}]");
        refreshed();
        project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t, change_tracking: triggers}]}]");
        model("m", DYNAMIC, SUMS + "${source('raw', 't')} where true group by state");
        succeeds("check");
        succeeds("run" + IN_SANDBOX);
        assertRows(triggers, "0");
        refreshed();
        succeeds("prune -Ddrop");
        assertRows(triggers, "3");

        model("m", TABLE, FROM_T);
        succeeds("prune -Ddrop");

        assertRows(triggers, "0");
        assertThat(project().relations("analytics__state")).noneMatch(name -> name.startsWith("changes_"));
    }

    @Test
    void aTableWhoseWritesTriggersWouldMissIsRefused() {
        sql("create table raw.parent (id int); alter table raw.t inherit raw.parent");

        assertThat(fails("run")).contains("models/sources.yml:1: triggers cannot see every change of raw.t");
    }

    @Test
    void aRebuildForWantOfDeltasNamesTheLineThatGivesThem() {
        project().write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}]}]");
        succeeds("run -Dwarehouse.largeInput=2");
        sql(WRITE);

        assertThat(succeeds("run -Dwarehouse.largeInput=2")).contains("set change_tracking: triggers on raw.t");
    }

    @Test
    void severalSourcesGetTheirTriggersAtOnce() {
        List<String> names = List.of("t", "a", "b", "c");
        names.stream().skip(1).forEach(name -> sql("create table raw." + name + " as table raw.t"));
        project()
                .write(
                        "models/sources.yml",
                        names.stream()
                                .map(name -> "{name: " + name + "}")
                                .collect(joining(
                                        ", ", "sources: [{name: raw, change_tracking: triggers, tables: [", "]}]")));
        names.forEach(name -> model(name, DYNAMIC, "select id from ${source('raw', '" + name + "')}"));

        succeeds("run");

        assertRows("select count(*) from pg_trigger where tgname like 'warehouse%'", "12");
    }

    @ParameterizedTest
    @ValueSource(strings = {"triggers", "compare"})
    void aTypeThatChangesDeepInsideAColumnIsNoticed(String tracking) {
        sql(
                "create domain raw.mood as raw.state; create domain raw.positive as int; create type raw.pair as (s raw.state, n int)");
        sql(
                "alter table raw.t add moods raw.mood[] default '{new}', add p raw.positive default 0; create table raw.u as select cast(row('new', 1) as raw.pair) as pair");
        project()
                .write(
                        "models/sources.yml",
                        "sources: [{name: raw, change_tracking: " + tracking
                                + ", tables: [{name: t}, {name: u}]}]\nstreams: [{name: changes, source: raw.t}]");
        model(
                "deep",
                DYNAMIC,
                "select distinct moods[1]::text as a, (pair).s::text as b from ${source('raw', 't')}, ${source('raw', 'u')}");
        model("c", "materialized='incremental'", "select id from ${stream('changes')}");
        assertThat(refreshed()).doesNotContain("failed");

        sql("alter type raw.state rename value 'new' to 'open'");
        refreshed();
        assertRows("select * from analytics.deep", "open|open");

        sql("update raw.t set p = 1; alter domain raw.positive add check (value > 0) not valid");
        refreshed();
        assertRows("select count(*) from analytics.c", "6");
    }
}
