package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Views and tables, and what outlives their rebuild. */
interface RebuildContract extends OnEngine {

    @Test
    default void buildsInGraphOrderThroughEphemeralModels() {
        model("base", "materialized='ephemeral'", "select 3 as top -- a closing comment");
        model(
                "z",
                TABLE + " schema='marts' alias='renamed'",
                "with b as (select top from ${ref('base')}) select top * 2 as n from b;");
        model("a", "", "select n, ':a ? <b> C:\\' as s, '广告' as \"group\" from ${ref('z')}");

        assertThat(succeeds("run"))
                .containsPattern("\\[1/2] OK +z +table +1 row")
                .contains("2 built");

        assertRows("select * from analytics.a", "6|:a ? <b> C:\\|广告");
        assertRows("select n from analytics_marts.renamed", "6");
    }

    @Test
    @Variant
    default void failureKeepsTheTableAndSkipsOnlyDescendants() {
        source("v varchar", "('1')");
        model("m", TABLE, "select cast(v as int) as n from ${source('raw', 't')}");
        model("child", TABLE, "select count(*) as n from ${ref('m')}");
        model("other", TABLE, "select count(*) as n from ${source('raw', 't')}");
        succeeds("run");
        sql("insert into raw.t values ('oops')");

        assertThat(fails("run")).contains("models/m.sql", "oops").containsPattern("SKIP +child .* m failed");

        assertRows("select m.n, c.n, o.n from analytics.m m, analytics.child c, analytics.other o", "1|1|2");
        assertNoScratch();
    }

    @Test
    default void databaseErrorShowsTheLine() {
        source("id int", "");
        model("m", TABLE, "select\n  id,\n  amuont\nfrom ${source('raw', 't')}");

        assertThat(fails("run")).contains("models/m.sql:4: ", ">   3 |   amuont");
    }

    @Test
    default void changesBetweenViewAndTableUnderAView() {
        model("m", "", "select 1 as a");
        succeeds("run");
        sql("create view raw.dashboard as select a from analytics.m");

        model("m", TABLE, "select 2 as a");
        succeeds("run");
        assertRows("select a from raw.dashboard", "2");

        model("m", "", "select 3 as a");
        succeeds("run");
        assertRows("select a from raw.dashboard", "3");
        assertNoScratch();
    }

    @Test
    default void viewsOutliveAddedAndRetypedColumns() {
        model("m", TABLE, "select 1 as a");
        model("v", "", "select * from ${ref('m')}");
        succeeds("run");
        sql("create view raw.dashboard " + followingItsColumns() + " as select a from analytics.v");

        model("m", TABLE, "select cast(2.5 as decimal(5,1)) as a, 3 as b");
        succeeds("run -Dselect=m");

        assertRows("select a from raw.dashboard", "2.5");
        assertNoScratch();
    }

    @Test
    default void viewThatNoLongerFitsIsNamedAndNothingChanges() {
        model("m", TABLE, "select 1 as a, 2 as b");
        succeeds("run");
        sql("create view raw.dashboard as select b from analytics.m");

        model("m", TABLE, "select 5 as a");

        assertThat(fails("run")).contains("raw.dashboard no longer fits");
        assertRows("select b from raw.dashboard", "2");
        assertNoScratch();
    }

    @Test
    default void viewsThatTheRunReplacesNeverBlockIt() {
        model("m", TABLE, "select 1 as a, 2 as b");
        model("v", "", "select * from ${ref('m')}");
        model("w", "", "select * from ${ref('v')}");
        succeeds("run");
        sql("create view raw.dashboard as select a from analytics.w");

        model("m", TABLE, "select 5 as a");
        succeeds("run");

        assertRows("select * from analytics.w", "5");
        assertRows("select a from raw.dashboard", "5");
        assertNoScratch();
    }
}
