package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlwarehouse.engine.Cancellation;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.Engine;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.TimeZones;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.TestEngine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("postgres")
class PostgresTest extends EngineContract implements IndexContract, HookContract {
    PostgresTest() {
        super(TestEngine.POSTGRES);
    }

    @Override
    public String commentOnM() {
        return "select obj_description('analytics.m'::regclass)";
    }

    @Test
    void grantsAreMadeAndRevoked() {
        String first = newRole();
        String second = newRole();
        model("m", TABLE + " grants={'select': ['" + first + "']}", "select 1 as a");
        succeeds("run");
        model("m", TABLE + " grants={'select': ['" + second + "']}", "select 1 as a");
        succeeds("run");

        assertRows(
                "select grantee::text from information_schema.table_privileges where table_name = 'm' and grantee like 'role_%'",
                second);
    }

    @Test
    void matchAllUsesTheInvertedIndexAlsoAfterARebuild() {
        model(
                "m",
                TABLE + " indexes=[{'columns': ['name'], 'type': 'inverted'}]",
                "select 'campaign ' || n as name from generate_series(1, 20000) as n");
        model("found", "", "select name from ${ref('m')} where ${sql.match_all('name', '4711')}");
        succeeds("run");
        succeeds("run");

        assertThat(project().rows("explain select * from analytics.found"))
                .anyMatch(step -> step.contains("Bitmap Index Scan on wh_ix_"));
        assertRows("select count(*) from pg_indexes where tablename = 'm'", "1");
    }

    @Test
    void dynamicTableReadsItsInputsAtOneInstant() {
        source("id int, v int", "(1, 1)");
        model("m", DYNAMIC, TOTALS);
        succeeds("run");
        sql("update raw.t set v = 2");
        project().beforeStatement(statement -> {
            if (statement.contains("as sides")) {
                sql("update raw.t set v = 3");
            }
        });
        succeeds("run");
        project().beforeStatement(statement -> {});
        sql("update raw.t set v = 2");
        succeeds("run");

        assertRows("select v from analytics.m", "2");
    }

    private String newRole() {
        String role = "role_" + UUID.randomUUID().toString().replace("-", "");
        sql("create role " + role + " login password 'role-secret'");
        return role;
    }

    @Test
    void grantsCommentsAndConstraintsOutliveARebuild() {
        String reader = newRole();
        model("m", TABLE, "select 1 as a, 2 as b");
        succeeds("run");
        sql("""
                grant select on analytics.m to %1$s; grant update (b) on analytics.m to %1$s; comment on column analytics.m.a is 'the key';
                alter table analytics.m add constraint the_key primary key (a), add constraint positive check (b > 0);
                create index partial on analytics.m (b desc) where b > 1;
                create view raw.dashboard with (security_barrier) as select b from analytics.m; grant select on raw.dashboard to %1$s""".formatted(reader));

        model("m", TABLE, "select 1 as a, 2.5 as b");
        succeeds("run");

        assertRows("""
                select has_table_privilege('%1$s', 'analytics.m', 'select'), has_column_privilege('%1$s', 'analytics.m', 'b', 'update'),
                  has_column_privilege('%1$s', 'analytics.m', 'a', 'update'), has_table_privilege('%1$s', 'raw.dashboard', 'select'),
                  col_description('analytics.m'::regclass, 1), (select reloptions from pg_class where relname = 'dashboard')""".formatted(reader), "true|true|false|true|the key|{security_barrier=true}");
        assertRows("select indexname from pg_indexes where tablename = 'm'", "the_key", "partial");
        assertRows("select conname from pg_constraint where conrelid = 'analytics.m'::regclass", "the_key", "positive");
    }

    @Test
    void tableWithPoliciesOrMaterializedViewsIsRefilledInPlace() {
        model("m", TABLE, "select 1 as a, 1 as gone");
        succeeds("run");
        sql(
                "create policy mine on analytics.m using (a > 0); create materialized view raw.cached as select a from analytics.m");

        model("m", TABLE, "select 2 as a, 3 as b");
        succeeds("run");

        sql("refresh materialized view raw.cached");
        assertRows("select * from analytics.m, raw.cached", "2|3|2");
        assertRows("select policyname from pg_policies", "mine");
    }

    @Test
    void viewOfAnotherRoleOutlivesARebuild() {
        String builder = newRole();
        sql("grant create on database "
                + project().rows("select current_database()").get(0) + " to " + builder);
        String asBuilder = "run -Dwarehouse.user=" + builder + " -Dwarehouse.password=role-secret";
        model("m", TABLE, "select 1 as a");
        succeeds(asBuilder);
        sql("create view raw.dashboard as select a from analytics.m");

        model("m", TABLE, "select 2 as a");
        succeeds(asBuilder);

        assertRows("select a from raw.dashboard", "2");
    }

    @Test
    void rowsUnderAForeignKeyAreNotReplaced() {
        model("m", TABLE, "select 1 as a");
        succeeds("run");
        sql(
                "alter table analytics.m add primary key (a); create table raw.u (a int references analytics.m on delete cascade); insert into raw.u values (1)");

        assertThat(fails("run")).contains("foreign key");
        assertRows("select a from raw.u", "1");
    }

    @Test
    void parallelRebuildsUnderOneViewNeitherDeadlockNorDisturbAReader() {
        List<String> names = List.of("a", "b", "c", "d", "e", "f");
        names.forEach(name -> model(name, TABLE, "select 1 as n"));
        succeeds("run");
        sql("create view raw.everything as "
                + names.stream().map("select n from analytics."::concat).collect(joining(" union all ")));
        var building = new AtomicBoolean(true);
        CompletableFuture<Set<Long>> counts =
                CompletableFuture.supplyAsync(() -> project().withSession(reader -> {
                    Set<Long> seen = new HashSet<>();
                    do {
                        seen.add(reader.query("select count(*) from analytics.f, raw.everything")
                                .get(0)
                                .count(0));
                    } while (building.get());
                    return seen;
                }));

        try {
            IntStream.range(0, 4).forEach(round -> succeeds("run -Dwarehouse.threads=6"));
        } finally {
            building.set(false);
        }

        assertThat(counts.join()).containsExactly(6L);
    }

    @Test
    void refreshKeepsAwkwardKeysApart() {
        source("id varchar, v int", "('plain', 1)");
        model("m", "materialized='dynamic'", "select id, sum(v) as v from ${source('raw', 't')} group by id");
        succeeds("run");
        sql("insert into raw.t values ('it''s', 2), ('a\\b', 3), ('', 4), ('NULL', 5), ('? :x {fn}', 6)");

        assertThat(succeeds("run")).contains("incremental by id: 5 keys");
        assertRows("select count(*), sum(v) from analytics.m", "6|21");
    }

    @Test
    void readersAreNotBlockedWhileRowsAreComputedAndALongOneIsNamed() {
        model("m", TABLE, "select 1 as a");
        succeeds("run");
        model("m", TABLE, "select 2 as a");

        String output = project()
                .withSession(reader -> reader.atomically(() -> {
                    project().beforeStatement(statement -> {
                        if (statement.startsWith("analyze")) {
                            reader.execute("set lock_timeout = '1s'; select * from analytics.m");
                        }
                    });
                    return fails("run -Dwarehouse.lockTimeout=1s");
                }));

        assertThat(output).contains("analytics.m is locked by a transaction of");
        assertRows("select a from analytics.m", "1");
    }

    @Test
    void droppedConnectionLosesNothing() {
        source("id int, v int", "(1, 1)");
        model("m", "materialized='incremental' unique_key='id' incremental_strategy='delete+insert'", FROM_T);
        succeeds("run");
        sql("update raw.t set v = 2");
        project().beforeStatement(statement -> {
            if (statement.startsWith("insert into \"analytics\"")) {
                sql(
                        "select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()");
            }
        });

        assertThat(fails("run")).contains("the connection was lost");
        assertRows("select v from analytics.m", "1");

        project().beforeStatement(statement -> {});
        succeeds("run");
        assertRows("select v from analytics.m", "2");
    }

    @Test
    void nullableKeysAreJoinedByHashOrMerge() {
        sql("create table raw.t as select nullif(n, 1) as id from generate_series(1, 20000) as n; analyze raw.t");
        var key = new RowKey(List.of(new Column("id", SqlType.INTEGER)), Set.of("id"));

        String sameKey = project().withSession(session -> session.dialect().sameKey(key, "s", "t"));

        assertThat(project().rows("explain select * from raw.t s join raw.t t on " + sameKey))
                .noneMatch(step -> step.contains("Nested Loop"));
    }

    @Test
    void jsonColumnsCanBeChecked() {
        snapshot(CHECK_ALL);
        source("id int, doc json, code char(3)", "(1, '{\"a\": 1}', 'abc')");
        snapshotOn(1);
        sql("update raw.t set doc = '{\"a\": 2}'");

        assertThat(snapshotOn(2)).contains("1 changed");
    }

    @Test
    void namesPastTheLimitAreRefused() {
        model("m".repeat(64), "", "select 1 as a");

        assertThat(fails("run")).contains("limit of 63 bytes");
    }

    @Test
    void wrongLoginGivesOneLineWithoutTheSecret() {
        model("m", "", "select 1 as a");
        String url = project().server().url();
        String unprivileged = newRole();

        assertThat(fails("run -Dwarehouse.password=wrong-secret"))
                .contains("password authentication failed")
                .hasLineCount(1)
                .doesNotContain("wrong-secret");
        assertThat(fails("run -Dwarehouse.url=" + url + "x?password=test-password"))
                .contains("does not exist")
                .hasLineCount(1)
                .doesNotContain("test-password");
        assertThat(fails("run -Dwarehouse.url=" + url.replace("//", "//me:url-secret@")))
                .contains("jdbc:postgresql://HOST")
                .doesNotContain("url-secret");
        assertThat(fails("run -Dwarehouse.url=" + url + "?sslmode=require")).contains("SSL");
        assertThat(fails("run -Dwarehouse.user=" + unprivileged + " -Dwarehouse.password=role-secret"))
                .contains("permission denied", "grant it CREATE on the database");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        real           | 1.5        | double precision | 1234567.89
        numeric(5,1)[] | {1.5}      | numeric(5,3)[]   | {1.234}
        varchar(2)[]   | {ab}       | varchar[]        | {abcdef}
        time(0)        | 08:00:00   | time             | 08:00:00.5
        interval(0)    | 1 second   | interval         | 1.5 seconds
        timestamp(0)[] | {2024-01-01} | timestamp[]    | {"2024-01-01 00:00:00.5"}
        char(2)        | ab         | char(4)          | abcd
        """)
    void noTypeIsTakenForAWiderOne(String narrow, String first, String wide, String second) {
        assertSecondValueSurvives(narrow, first, wide, second);
    }

    @Test
    void usersTypesKeepTheirNames() {
        sql("create type \"Date\" as enum ('new'); create type raw.\"order\" as enum ('paid')");
        snapshot(CHECK_ALL);
        source("id int", "(1)");
        snapshotOn(1);
        sql(
                "alter table raw.t add a \"Date\" default 'new', add b raw.\"order\" default 'paid', add c \"Date\"[] default '{new}'");

        succeeds("check");
        snapshotOn(2);

        assertRows("select a, b, c from analytics.s where dbt_valid_to is null", "new|paid|{new}");
    }

    @Test
    void ourJoinsNeverTrustStaleStatisticsWhichWeRefresh() {
        snapshot(CHECK_ALL + " hard_deletes='invalidate'");
        sql("create table raw.t as select n as id, 0 as v from generate_series(1, 2000) as n");
        snapshotOn(1);
        sql("alter table analytics.s set (autovacuum_enabled = false); update raw.t set v = 1");
        List<String> statements = new CopyOnWriteArrayList<>();
        project().beforeStatement(statements::add);

        snapshotOn(2);

        assertThat(statements.stream()
                        .map(sql -> sql.replaceFirst("(?s)^(merge|set enable_nestloop|reset enable_nestloop).*", "$1")))
                .containsSequence("set enable_nestloop", "merge", "reset enable_nestloop");
        assertRows("select reltuples::int from pg_class where oid = 'analytics.s'::regclass", "4000");
    }

    @Test
    void storedFailuresAndContractsTakeWhatTheQueryGives() {
        model("m", "", "select cast('de' as char(2)) as code, 1 as a");
        project()
                .write(
                        "models/m.yml",
                        "models: [{name: m, config: {contract: {enforced: true}}, columns: [{name: code, data_type: char}, {name: a, data_type: int}]}]");
        project()
                .write(
                        "tests/sums.sql",
                        "<@config store_failures=true severity='warn'/> select sum(a), sum(a + 1) from ${ref('m')}");

        succeeds("build");

        assertRows("select sum, sum_2 from analytics_dbt_test__audit.sums", "1|2");
    }

    @Test
    void longNamesWithACommonStartBuildSideBySide() {
        Stream.of("a", "b", "c", "d", "e", "f")
                .forEach(end ->
                        model("n".repeat(62) + end, TABLE + " post_hook='select pg_sleep(0.2)'", "select 1 as id"));

        assertThat(succeeds("run -Dwarehouse.threads=6")).contains("6 built");
    }

    @Test
    void aCatalogLookUpObeysTheQueryTimeout() {
        var settings = new ConnectionSettings(
                project().server().url(),
                project().server().user(),
                project().server().password(),
                Optional.empty(),
                Optional.empty(),
                Path.of(""),
                Duration.ZERO,
                Duration.ofSeconds(1),
                TimeZones.UTC,
                true,
                new Cancellation(),
                (level, message) -> {});
        try (Session session = Engine.of(settings.url()).connect(settings)) {
            assertThatThrownBy(() -> session.lookUp("select pg_sleep(?)", 600))
                    .hasMessageContaining("warehouse.queryTimeout");
            session.cancel();
            assertThatThrownBy(() -> session.catalog().list(Set.of("raw"))).hasMessage("cancelled");
        }
    }

    @Test
    void aReloadThatCommitsDuringARefreshIsSeenWhole() {
        source("id int, v int", "(1, 1)");
        model("m", DYNAMIC + " pre_hook='select 1'", TOTALS);
        succeeds("run");
        CompletableFuture<String> refresh = project()
                .withSession(writer -> writer.atomically(() -> {
                    writer.execute("truncate raw.t; insert into raw.t values (1, 2)");
                    CompletableFuture<String> started =
                            CompletableFuture.supplyAsync(() -> succeeds("run -Dwarehouse.lockTimeout=30m"));
                    while (!started.isDone()
                            && writer.query("select 1 from pg_locks where relation = 'raw.t'::regclass and not granted")
                                    .isEmpty()) {
                        writer.query("select pg_sleep(0.02)");
                    }
                    return started;
                }));
        refresh.join();

        assertRows("select * from analytics.m", "1|2");
    }

    @Test
    void aSubqueryFindsThePluginsOwnRowsByIndex() {
        source("id int, v int", "");
        sql("insert into raw.t select n % 2000, n from generate_series(1, 6000) as n");
        model(
                "m",
                DYNAMIC,
                "select v, (select max(b.v) from ${source('raw', 't')} b where b.id = a.id and b.v < a.v) as before from ${source('raw', 't')} a");

        List<String> statements = new CopyOnWriteArrayList<>();
        project().beforeStatement(statements::add);
        succeeds("run");
        sql("delete from raw.t where v = 2001");
        assertThat(succeeds("run")).contains("incremental");
        assertRows("select before from analytics.m where v = 4001", "1");
        List<String> probed = statements.stream()
                .flatMap(sql -> Pattern.compile("max\\(.*? from \\(select \\* from (\\S+)\\) as s where")
                        .matcher(sql)
                        .results())
                .map(match -> match.group(1))
                .toList();
        assertThat(probed)
                .hasSizeGreaterThan(1)
                .allMatch(table ->
                        statements.stream().anyMatch(sql -> sql.startsWith("create index") && sql.contains(table)));
    }

    @Test
    void aDbtProjectRunsInTheServersTimeZone() {
        project().write("dbt_project.yml", "name: depot\nprofile: depot\n");
        project()
                .write(
                        "models/m.sql",
                        "{{ config(materialized='table') }} select cast(timestamptz '2024-03-01 20:00:00+00' as date) as day");
        sql("alter database " + project().rows("select current_database()").get(0) + " set timezone = 'Asia/Tokyo'");

        succeeds("run");
        assertRows("select day from analytics.m", "2024-03-02");
        succeeds("run -Dwarehouse.timeZone=UTC");
        assertRows("select day from analytics.m", "2024-03-01");
    }

    @Test
    void jsonThatTheServerCannotKeepStopsNoOtherRecord() {
        PipeProject pipes = pipe(
                "files: {path: landing/*}, on_error: quarantine",
                "id integer",
                "doc jsonb",
                "tags text[]",
                "code char(2)");
        pipes.land("a.jsonl", """
                {"id": 1, "doc": {"\\u0000": 1}}
                {"id": 2, "doc": ["\\ud83d"]}
                {"id": 3, "doc": [1e999999]}
                {"id": 4, "doc": ["\\\\u0000", "\\ud83d\\ude00"], "tags": "{a}", "code": "no"}
                """);
        pipes.land("b.csv", "id,doc,tags,code\n5,\"\"\"\\u0000\"\"\",,\n");

        succeeds("ingest -Dwarehouse.largeFile=1");

        pipes.assertLanded("id", "4");
        pipes.assertQuarantined("count(*)", "4");
        pipes.ingestWithoutWriting();
    }

    /** The second release took this lock for the whole of a run. */
    @Test
    void aRunOfAReleasedPluginAndANewOneExcludeEachOther() {
        String releasedLock =
                "select pg_try_advisory_lock(" + 0x57480001 + ", " + ("analytics".hashCode() & Integer.MAX_VALUE) + ")";
        model("m", TABLE, "select 4711 as a");
        List<String> taken = new ArrayList<>();
        project().interleave("4711", () -> taken.addAll(project().rows(releasedLock)));
        succeeds("run");
        assertThat(taken).containsExactly("false");

        String output = project().withSession(released -> {
            released.query(releasedLock.replace("try_", ""));
            return fails("run -Dwarehouse.lockTimeout=0");
        });
        assertThat(output).contains("is locked by");
    }

    @Test
    void theServerSeesEachStatementsNode() {
        model(
                "m",
                TABLE + " post_hook='select 1; insert into ${this} select current_query()'",
                "select current_query() as seen");

        succeeds("run");

        assertThat(project().rows("select seen from analytics.m"))
                .hasSize(2)
                .allMatch(seen -> seen.strip().startsWith("/* model.shop.m */ "));
    }

    @ParameterizedTest
    @CsvSource({"post_hook, ''", "pre_hook, ''", "pre_hook, '::bigint'"})
    void aRebuildWithAHookKeepsTheViewThatAnotherRunDefinedMeanwhile(String hook, String cast) {
        String config = DYNAMIC + " " + hook + "='select 1'";
        model("d", config, "select 1 as n, 0 as m");
        model("v", "", "select n * ${var('factor', 10)} as n from ${ref('d')}");
        succeeds("run");
        model("d", config, "select 2" + cast + " as n, 4711 as m");
        var done = new AtomicBoolean();
        project().beforeStatement(statement -> {
            if (statement.startsWith("create table") && statement.contains("4711") && !done.getAndSet(true)) {
                sql("create or replace view analytics.v as select n * 100 as n from analytics.d");
            }
        });

        succeeds("run -Dselect=d");

        assertRows("select n from analytics.v", "200");
    }

    @Test
    void aSlowPostHookHoldsUpNoSwapOfAnUnrelatedTable() {
        model("nightly", TABLE + " post_hook='select 4711'", "select 1 as n");
        model("quick", TABLE, "select ${var('n', 1)} as n");
        model("over_quick", "", "select * from ${ref('quick')}");
        succeeds("run");
        project().interleave("4711", () -> succeeds("run -Dselect=quick+ -Dvar.n=2 -Dwarehouse.queryTimeout=5m"));

        succeeds("run -Dselect=nightly");

        assertRows("select n from analytics.over_quick", "2");
    }

    @Test
    void aDecimalThatIsRoundedToHundredsIsExported() {
        model("m", TABLE + " export={'path': 'm.parquet'}", "select cast(1234 as numeric(4, -2)) as n");

        succeeds("run");

        assertThat(exported("select n from '%s/m.parquet'")).containsExactly("1200");
    }
}
