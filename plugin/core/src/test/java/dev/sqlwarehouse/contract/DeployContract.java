package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a project's CI and nightly jobs rest on. */
interface DeployContract extends OnEngine {
    @Test
    default void checkBindsEverythingAndLeavesNothing() {
        source("id int, amount int", "(1, 1)");
        project().write("seeds/c.csv", "id,label\n1,a\n");
        model(
                "a",
                "materialized='table'",
                "select t.id, label from ${source('raw', 't')} t join ${ref('c')} on c.id = t.id");
        model("b", "", "select id,\n  amount\nfrom ${ref('a')}");
        model(
                "i",
                "materialized='incremental'",
                "select id from ${ref('a')} <#if is_incremental()> where id > (select max(idd) from ${this} t where t.idd > 0) </#if>");
        model("d", "materialized='dynamic'", "select id, count(*) as n from ${ref('a')} group by id");
        snapshot("unique_key='id' strategy='check' check_cols=['amuont']");
        project().write("tests/odd.sql", "select * from ${ref('d')} where n + date '2024-01-01' > true");

        assertThat(fails("check"))
                .contains(
                        "models/b.sql:2: ",
                        "models/i.sql",
                        "did you mean 'amount'?",
                        "tests/odd.sql",
                        "3 checked, 4 errors");
        assertThat(succeeds("build -DdryRun -Dselect=+d -Dexclude=odd"))
                .contains("-- load 1 row", "a change adds to the partial aggregates by id");
        assertRows("select schema_name from information_schema.schemata where schema_name like 'analytics%'");
    }

    @Test
    default void contractHoldsColumnsAndTypes() {
        project().write("models/m.yml", """
                models:
                  - name: m
                    config: {contract: {enforced: true}}
                    columns: [{name: id, data_type: bigint}, {name: price, data_type: "decimal(10,2)"}, {name: label, data_type: text}]
                """);
        model(
                "m",
                "materialized='table'",
                "select cast(1 as bigint) as id, cast(1.5 as decimal(5,2)) as price, 'a' as label");
        succeeds("run");
        model("m", "materialized='table'", "select 2 as id, cast(1.5 as decimal(10,3)) as price, 1 as extra");

        assertThat(fails("run"))
                .contains(
                        "'id' is bigint, and it is integer",
                        "'price' is decimal(10,2)",
                        "a column 'label'",
                        "'extra' is not in the contract");
        assertRows("select id from analytics.m", "1");
    }

    @Test
    @Variant
    default void auditFindsLateRowsAndBrokenHistory() {
        source("id int, v decimal(5,1)", "(9000, 1.5)");
        model(
                "m",
                "materialized='incremental' unique_key='id'",
                FROM_T + " <#if is_incremental()> where id > (select max(id) from ${this}) </#if>");
        model(
                "d",
                "materialized='dynamic'",
                "select id, avg(cast(v as double precision)) as v from ${source('raw', 't')} group by id");
        snapshot("unique_key='id' strategy='check' check_cols='all'");
        succeeds("build");
        assertThat(succeeds("audit")).contains("3 tests passed");

        sql("insert into raw.t values (4711, 1); insert into analytics.s select * from analytics.s");

        assertThat(fails("audit"))
                .contains(
                        "models/m.sql: a rebuild has 1 row (id=4711) that the table lacks",
                        "are open, though a later version exists",
                        "3 tests failed");
        assertNoScratch();
    }

    @Test
    default void pruneDropsOnlyWhatItBuiltAndCanRebuild() {
        source("id int", "(1)");
        model("old", "materialized='dynamic'", FROM_T);
        model("old_view", "", "select * from ${ref('old')}");
        model("read", "materialized='table'", FROM_T);
        snapshot("unique_key='id' strategy='check' check_cols='all'");
        succeeds("build");
        Stream.of("models/old.sql", "models/old_view.sql", "models/read.sql", "snapshots/s.sql")
                .forEach(project()::delete);
        sql("create table analytics.by_hand (a int); create view raw.dashboard as select * from analytics.read");

        assertThat(succeeds("prune"))
                .contains("No longer defined: analytics.old (dynamic)")
                .doesNotContain("by_hand");
        assertThat(succeeds("prune -Ddrop")).contains("Kept analytics.s (snapshot)", "Kept analytics.read (table)");

        assertThat(project().relations("analytics")).containsExactly("by_hand", "read", "s");
        assertThat(project().relations("analytics__state")).noneMatch(name -> name.startsWith("track_"));
    }

    @Test
    default void microbatchFillsMissedAndFailedDays() {
        source("id varchar, seen timestamp", "('1', timestamp '2024-01-01 09:00:00')");
        model("e", "event_time='seen'", FROM_T);
        model(
                "m",
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='day' begin='2024-01-01' lookback=0",
                "select cast(id as int) as id, seen from ${ref('e')}");
        succeeds("run -DasOf=2024-01-01T12:00");
        sql(
                "insert into raw.t values ('2', timestamp '2024-01-01 23:59:59'), ('oops', timestamp '2024-01-02 00:00:00'), ('4', timestamp '2024-01-03 08:00:00')");
        fails("run -DasOf=2024-01-03T12:00");
        assertRows("select id from analytics.m", "1", "2");

        sql("update raw.t set id = '3' where id = 'oops'; delete from raw.t where id in ('1', '2')");
        assertThat(succeeds("run -DasOf=2024-01-03T12:00")).contains("2 batches through 2024-01-03");
        assertRows("select id from analytics.m", "1", "2", "3", "4");

        succeeds("run -DeventTimeStart=2024-01-01 -DeventTimeEnd=2024-01-02");
        assertRows("select id from analytics.m", "3", "4");
    }

    @Test
    default void unitTestsRunBeforeTheModelAndShowADiff() {
        source("id int, price decimal(5,2), day date", "");
        model("e", "materialized='ephemeral'", FROM_T);
        model("m", "materialized='incremental'", """
                select id, ${sql.safe_divide('price', var('parts', 2))} as share from ${ref('e')}
                <#if is_incremental()> where id > (select max(id) from ${this}) </#if>""");
        project().write("models/m.yml", """
                unit_tests:
                  - name: later_rows
                    model: m
                    overrides: {macros: {is_incremental: true}, vars: {parts: 3}}
                    given:
                      - {input: ref('e'), format: csv, rows: "id,price\\n1,1\\n2,1\\n3,"}
                      - {input: this, rows: [{id: 1}]}
                    expect: {rows: [{id: 3}, {id: 2, share: 0.333333333333}]}
                  - name: wrong
                    model: m
                    given: [{input: ref('e'), rows: [{id: 1, price: 5, day: 2024-01-01}]}]
                    expect: {rows: [{id: 1, share: 2}]}
                """);

        assertThat(fails("build"))
                .containsPattern("PASS +later_rows")
                .containsPattern("- expected +1 +2\\n +\\+ actual +1 +2.5")
                .contains("so it was not built");
        assertThat(project().relations("analytics")).isEmpty();
    }

    @Test
    @Variant
    default void failuresAreStoredAndADropInRowsIsHeldBack() {
        source("id int", "(1), (2), (3), (null)");
        model("m", "materialized='table'", FROM_T);
        project().write("models/m.yml", """
                models:
                  - name: m
                    data_tests: [{row_count_drop: {max_percent: 25}}]
                    columns: [{name: id, data_tests: [{not_null: {config: {store_failures: true, severity: warn}}}]}]
                """);
        succeeds("build");
        assertRows("select * from analytics_dbt_test__audit.not_null_m_id", "NULL");
        sql("delete from raw.t where id > 1");

        assertThat(fails("build")).contains("rows dropped from 4 to 2, by more than 25%");
        assertRows("select count(*) from analytics.m", "4");

        succeeds("run");
        fails("test");
        succeeds("build -DfullRefresh");
    }

    @Test
    default void freshnessWarnsThenFails() {
        source("seen timestamp", "(timestamp '2024-01-01 00:00:00')");
        project().write("models/sources.yml", """
                sources:
                  - name: raw
                    loaded_at_field: seen
                    freshness: {warn_after: {count: 12, period: hour}, error_after: {count: 2, period: day}}
                    tables: [{name: t}, {name: u, freshness: null}]
                """);

        assertThat(succeeds("freshness -DasOf=2024-01-01T12:00")).contains("1 test passed");
        assertThat(succeeds("freshness -DasOf=2024-01-02")).contains("raw.t is stale: newest row is 24h 0m old");
        assertThat(fails("freshness")).contains("the limit is 2d 0h");
    }

    @Test
    default void hooksRunInOrderAndDescriptionsPersist() {
        source("step int, what varchar", "");
        String note = "insert into ${source('raw', 't')} select count(*), '%s' from ${source('raw', 't')}";
        project().write("warehouse.yml", """
                on-run-start: "%s"
                on-run-end: ["%s"]
                models: {+pre-hook: "%s", +persist_docs: {relation: true, columns: true}}
                """.formatted(
                        note.formatted("start"), note.formatted("end"), note.formatted("before")));
        project()
                .write(
                        "models/m.yml",
                        "models: [{name: m, description: \"It's <b>bold</b>\", columns: [{name: n, description: Steps}, {name: absent}]}]");
        model(
                "m",
                "materialized='table' post_hook=\"insert into raw.t select n, 'after' from ${this}\"",
                "select cast(count(*) as int) as n from ${source('raw', 't')}");

        succeeds("run");

        assertRows("select * from raw.t", "0|start", "1|before", "2|after", "3|end");
        assertRows(commentOnM(), "It's <b>bold</b>");
    }

    /** A query for the comment on {@code analytics.m}. */
    String commentOnM();

    @Test
    default void failedHookUndoesItsModel() {
        model("m", "materialized='incremental'", "select 1 as n");
        succeeds("run");
        model(
                "m",
                "materialized='incremental' pre_hook='delete from ${this}' post_hook='select nonsense'",
                "select 2 as n");

        assertThat(fails("run")).contains("models/m.sql:1: a hook failed");
        assertRows("select n from analytics.m", "1");
    }

    @Test
    @Variant
    default void freshnessReadsOffsetsAndIsNotFooledByTheFuture() {
        project()
                .write(
                        "models/sources.yml",
                        "sources: [{name: raw, loaded_at_field: seen, freshness: {error_after: {count: 1, period: hour}}, tables: [{name: t}]}]");
        source(
                "seen varchar",
                "('2024-01-01 20:30:00+09:00'), ('2024-01-01 11:45:00+00:00'), ('2030-01-01 00:00:00+00:00')");

        assertThat(fails("freshness -DasOf=2024-01-01T13:00")).contains("1h 15m old", "rows dated in the future");
        assertThat(succeeds("freshness -DasOf=2024-01-01T12:00")).contains("1 test warned");
    }
}
