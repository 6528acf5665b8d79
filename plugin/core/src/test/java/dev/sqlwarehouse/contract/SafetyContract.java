package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What default settings must never lose, double or hide. */
interface SafetyContract extends OnEngine {
    @Test
    @Variant
    default void aTableThatNoRunBuiltIsReplacedOnlyWhenAdopted() {
        sql(
                "create schema analytics; create table analytics.m as select 7 as id; create table analytics.blank (id int); create table analytics.i as select 7 as id");
        model("m", TABLE, "select 1 as id");
        model("blank", "", "select 1 as id");
        model("i", "materialized='incremental'", "select 1 as id");

        assertThat(fails("check")).contains("analytics.m has rows");
        assertThat(fails("run -DfullRefresh"))
                .contains("analytics.m has rows", "analytics.i has rows", "-Dadopt", "1 built");
        succeeds("run -Dselect=i");
        assertRows("select id from analytics.m union all select id from analytics.i", "7", "7", "1");

        succeeds("run -Dselect=m -Dadopt");
        succeeds("run -Dselect=m");
        assertRows("select id from analytics.m", "1");
    }

    @Test
    @Variant
    default void aFailedFirstBuildClaimsNothing() {
        model("m", TABLE, "select missing");
        fails("run");
        sql("create table analytics.m as select 7 as id");
        model("m", TABLE, "select 1 as id");

        assertThat(fails("run")).contains("-Dadopt");
    }

    @Test
    @Variant
    default void inADbtProjectOnlyATableReplacesATable() {
        project().write("dbt_project.yml", "{name: shop, profile: shop}");
        sql(
                "create schema analytics; create table analytics.v as select 7 as id; create table analytics.m as select 7 as id");
        project().write("models/v.sql", "select 1 as id");
        project().write("models/m.sql", "{{ config(materialized='table') }} select 1 as id");

        assertThat(fails("run")).contains("analytics.v has rows");
        assertRows("select v.id, m.id from analytics.v, analytics.m", "7|1");
    }

    @Test
    @Variant
    default void pruneKeepsWhatCannotBeBuiltAgainUnlessItIsNamed() {
        source("id int", "(1)");
        project().write("models/streams.yml", "streams: [{name: all_rows, source: raw.t}]");
        String off = " enabled=var('on', true)";
        model("plain", "materialized='incremental'" + off, FROM_T);
        model("guarded", "materialized='incremental' full_refresh='no'" + off, FROM_T);
        model("consumer", "materialized='incremental' unique_key='id'" + off, "select id from ${stream('all_rows')}");
        succeeds("run");

        assertThat(succeeds("prune -Ddrop -Dvar.on=false")).contains("-Dselect=guarded");
        assertThat(project().relations("analytics")).containsExactly("consumer", "guarded");
        succeeds("prune -Ddrop -Dvar.on=false -Dselect=guarded");
        assertThat(project().relations("analytics")).containsExactly("consumer");
    }

    @Test
    @Variant
    default void aSnapshotBeginsNoSecondHistoryInAnotherSchema() {
        source("id int", "(1)");
        snapshot(CHECK_ALL + " schema='past'");
        succeeds("snapshot");

        assertThat(fails("snapshot -Dwarehouse.exactSchemas")).contains("its history is in analytics_past.s");
        sql("drop table analytics_past.s");
        succeeds("snapshot -Dwarehouse.exactSchemas");
    }

    @Test
    @Variant
    default void aTableThatIsMovedKeepsItsPlaceInAStream() {
        source("id int", "(1)");
        project().write("models/streams.yml", "streams: [{name: all_rows, source: raw.t}]");
        String query = "select id from ${stream('all_rows')}";
        model("m", "materialized='incremental' unique_key='id'", query);
        succeeds("run");
        model("m", "materialized='incremental' unique_key='id' schema='marts'", query);
        sql("insert into raw.t values (2)");
        fails("run");
        sql("create table analytics_marts.m as select * from analytics.m");
        assertThat(fails("run")).contains("its history is in analytics.m");
        sql("drop table analytics.m");

        succeeds("run");

        assertRows("select id from analytics_marts.m", "2");
        assertThat(project().relations("analytics__state"))
                .filteredOn(table -> table.startsWith("track_"))
                .hasSize(1);
    }

    @Test
    @Variant
    default void aTableInThePlaceOfAViewIsNeitherReplacedNorPruned() {
        model("m", "enabled=var('on', true)", "select 1 as id");
        succeeds("run");
        sql("drop view analytics.m; create table analytics.m as select 7 as id");

        assertThat(fails("run")).contains("-Dadopt");
        assertThat(succeeds("prune -Ddrop -Dvar.on=false")).contains("Nothing to prune");
    }

    @Test
    @Variant
    default void aLateRowIsNotHiddenByItsDeletedNeighbour() {
        project().write("models/sources.yml", """
        sources: [{name: raw, tables: [{name: t, change_tracking: append_only, cursor: id}]}]
        streams: [{name: added, source: raw.t, mode: append_only, show_initial_rows: true}]""");
        model("m", "materialized='incremental' unique_key='id'", "select id from ${stream('added')}");
        source("id int", "(1), (2), (4), (9)");
        succeeds("run");
        sql("delete from raw.t where id = 1; insert into raw.t values (10), (12), (13)");
        succeeds("run");
        sql("insert into raw.t values (15), (17)");
        succeeds("run");

        sql("delete from raw.t where id in (2, 15); insert into raw.t values (3), (16)");

        assertThat(fails("run")).contains("missed 2 rows");
        succeeds("run -DacceptGap");
        assertThat(succeeds("run")).doesNotContain("missed");
    }

    @Test
    @Variant
    default void aSandboxRefusesToHideAChangeFromAModelThatNamesItsTable() {
        model("a", "materialized='table'", "select 1 as id");
        model("b", "materialized='table'", "select id\nfrom analytics.a");
        model("c", "materialized='table'", "select 1 as id");
        succeeds("run");
        model("c", "materialized='table'", "select 2 as id");
        succeeds("build -Dwarehouse.schema=pr -Dbase=analytics");

        model("a", "materialized='table'", "select 2 as id");

        assertThat(fails("build -Dwarehouse.schema=pr -Dbase=analytics"))
                .contains("models/b.", "analytics.a is named directly", "ref('a')");
    }

    @Test
    @Variant
    default void aStreamNoticesASourceThatWasEmptiedAndFilledAgain() {
        project().write("models/sources.yml", """
        sources: [{name: raw, tables: [{name: t, change_tracking: append_only, cursor: id}]}]
        streams: [{name: added, source: raw.t, mode: append_only, show_initial_rows: true}]""");
        model("m", "materialized='incremental' unique_key='v'", "select v from ${stream('added')}");
        source("id int, v int", "(1, 1), (2, 2)");
        succeeds("run");
        source("id int, v int", "(3, 3), (4, 4)");
        succeeds("run");
        source("id int, v int", "(4, 5)");

        assertThat(fails("run")).contains("behind its cursor may be new", "-DacceptGap");
    }

    @Test
    @Variant
    default void aSnapshotMayGainAColumnLikeOneThatItLostEarlier() {
        snapshot(CHECK_ALL);
        source("id int, gone int", "(1, 1)");
        succeeds("snapshot -DasOf=2024-01-01");
        source("id int", "(1)");
        succeeds("snapshot -DasOf=2024-01-02");
        source("id int, fresh int", "(1, 5)");

        assertThat(succeeds("snapshot -DasOf=2024-01-03")).contains("added fresh");
    }

    @Test
    @Variant
    default void aLateRowIsNotHiddenByAnOldOneThatIsDeleted() {
        project().write("models/sources.yml", """
            sources: [{name: raw, tables: [{name: t, change_tracking: append_only, cursor: id}]}]
            streams: [{name: added, source: raw.t, mode: append_only, show_initial_rows: true}]""");
        model("m", "materialized='incremental' unique_key='id'", "select id from ${stream('added')}");
        source("id int", "(1), (2)");
        succeeds("run");
        sql("insert into raw.t values (4); delete from raw.t where id = 1");
        succeeds("run");
        sql("insert into raw.t values (3); delete from raw.t where id = 2");

        assertThat(fails("run")).contains("missed 1 row");
        sql("update raw.t set id = 5 where id = 3");
        succeeds("run");
        assertRows("select id from analytics.m", "1", "2", "4", "5");
    }

    @Test
    @Variant
    default void aTableThatIsNamedDirectlyIsBuiltFirst() {
        model("a_reader", TABLE, "select n from ${target.schema}.z_input");
        model("z_input", TABLE, "select ${var('n', 1)} as n");
        succeeds("run -Dwarehouse.threads=1");

        succeeds("run -Dvar.n=2 -Dselect=z_input+");

        assertRows("select n from analytics.a_reader", "2");
    }

    @Test
    @Variant
    default void aSandboxFailsANodeWhoseHookItCanNeitherRunNorLeaveOut() {
        source("id int", "(1)");
        model("m", TABLE, FROM_T);
        succeeds("run");

        for (String config : List.of("post_hook='call mask_rows()'", "pre_hook='delete from raw.t'")) {
            model("m", TABLE + " " + config, FROM_T);
            assertThat(fails("run" + IN_SANDBOX)).contains("neither run nor left out", "in_sandbox: false");
        }
        model(
                "m",
                TABLE + " post_hook=[{'sql': 'call mask_rows()', 'in_sandbox': false}, 'delete from raw.t']",
                FROM_T);
        succeeds("run" + IN_SANDBOX);

        assertRows("select id from pr.m union all select id from raw.t", "1", "1");
    }

    @Test
    @Variant
    default void auditAndDiffTellNumbersApart() {
        source("id int, amount double precision, account bigint", "(1, 1000000000000, 9007199254740993), (2, 0.1, 5)");
        model(
                "i",
                "materialized='incremental' unique_key='id'",
                "select id, sum(amount) as amount from ${source('raw', 't')} <#if is_incremental()> where false </#if> group by id");
        model("m", TABLE + " unique_key='id'", "select id, account from ${source('raw', 't')}");
        succeeds("run");
        sql("update raw.t set amount = amount + 1e-14 where id = 2");
        succeeds("audit");
        sql("update raw.t set amount = amount + 1 where id = 1");
        assertThat(fails("audit")).contains("1 row (id=1)");

        model(
                "m",
                TABLE + " unique_key='id'",
                "select id, cast(account as double precision) as account from ${source('raw', 't')}");
        succeeds("run" + IN_SANDBOX);
        assertThat(succeeds("diff" + IN_SANDBOX)).contains("1 changed", "9007199254740993");
    }

    @Test
    @Variant
    default void aTieInDedupeByDoesNotFollowTheOrderOfRows() {
        String one = "(1, cast('00000000-0000-0000-0000-000000000001' as uuid))";
        String other = "(1, cast('00000000-0000-0000-0000-000000000002' as uuid))";
        snapshot(CHECK_ALL + " dedupe_by='id'");
        source("id int, owner uuid", one + ", " + other);
        succeeds("snapshot -DasOf=2024-01-01");
        source("id int, owner uuid", other + ", " + one);

        assertThat(succeeds("snapshot -DasOf=2024-01-02")).contains("0 changed");
    }

    @Test
    @Variant
    default void diffShowsNoStartOfASecretThatItCuts() {
        project().setEnvironment("SHOP_API_TOKEN", "tok_0123456789abcdefgh");
        model("m", TABLE, "select cast('a' as varchar) as request");
        succeeds("run");
        model("m", TABLE, "select cast('" + "x".repeat(985) + "${env_var('SHOP_API_TOKEN')}' as varchar) as request");
        succeeds("run" + IN_SANDBOX);

        assertThat(succeeds("diff -Dformat=json" + IN_SANDBOX))
                .contains("x*****")
                .doesNotContain("tok_0");
    }
}
