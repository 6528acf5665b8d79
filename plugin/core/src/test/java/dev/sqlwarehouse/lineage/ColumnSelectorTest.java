package dev.sqlwarehouse.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColumnSelectorTest {
    private TestProject project;

    @BeforeEach
    void startProject(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("seeds/orders.csv", "id,amount,note\n1,5,x\n");
        project.write("models/sources.yml", "sources: [{name: raw, tables: [{name: events}]}]");
    }

    private void model(String name, String sql) {
        project.write("models/" + name + ".sql", sql.replaceAll("\\bfrom (\\w+)", "from \\${ref('$1')}"));
    }

    private List<String> selected(String selector) {
        return project.succeeds("ls -Dformat=csv -Dselect=" + selector)
                .lines()
                .skip(1)
                .map(line -> line.substring(0, line.indexOf(',')))
                .toList();
    }

    @Test
    void followsOneColumnThroughStarsAndEphemeralModels() {
        model("staged", "<@config materialized='ephemeral'/> select *, amount * 2 as doubled from orders");
        model("totals", "select sum(doubled) as total from staged");
        model("notes", "select id, note from staged");
        model("report", "select * from totals");

        assertThat(selected("column:orders.amount+")).containsExactlyInAnyOrder("orders", "staged", "totals", "report");
        assertThat(selected("column:orders.NOTE+")).containsExactlyInAnyOrder("orders", "staged", "notes");
        assertThat(selected("column:orders.amount+2")).containsExactlyInAnyOrder("orders", "staged", "totals");
        assertThat(selected("column:orders.amount")).containsExactly("orders");
    }

    @Test
    void upstreamItPicksWhatTheColumnIsMadeFrom() {
        model("rates", "select 2 as rate");
        model("joined", "select amount, rate from orders cross join ${ref('rates')}");

        assertThat(selected("+column:joined.rate")).containsExactlyInAnyOrder("rates", "joined");
    }

    @Test
    void aFilterOnTheColumnReachesEverythingBelow() {
        model("large", "select id from orders where amount > 100");
        model("counted", "select count(*) as n from large");

        assertThat(selected("column:orders.amount+")).containsExactlyInAnyOrder("orders", "large", "counted");
        assertThat(selected("column:orders.note+")).containsExactly("orders");
    }

    @Test
    void aModelThatOnlyNamesTheColumnIsReachedAndItsReadersAreNot() {
        model("idle", "with o as (select id, amount from orders) select id from ${'o'}");
        model("below", "select * from idle");

        assertThat(selected("column:orders.amount+")).containsExactlyInAnyOrder("orders", "idle");
    }

    @Test
    void whatCannotBeReadIsTakenToBeReached() {
        model("unreadable", "select id as half from orders using sample 5");
        model("below", "select half from unreadable");
        model("partly", "select id, mystery from orders");
        model("of_id", "select id from partly");
        model("of_mystery", "select mystery from partly");

        assertThat(selected("column:orders.note+"))
                .containsExactlyInAnyOrder("orders", "unreadable", "below", "partly", "of_mystery");
        assertThat(selected("+column:below.half")).containsExactlyInAnyOrder("orders", "unreadable", "below");
    }

    @Test
    void aColumnOfAnUndescribedSourceIsFollowedByName() {
        model("staged", "select * from ${source('raw', 'events')}");
        model("users", "select user_id from staged");
        model("pages", "select url from staged");

        assertThat(selected("column:raw.events.url+")).containsExactlyInAnyOrder("raw.events", "staged", "pages");
    }

    @Test
    void keysAndTheIncrementalBranchDecideRows() {
        model("merged", """
                <@config materialized='incremental' unique_key='id'/>
                select id, amount from orders <#if is_incremental()> where note <> 'old' </#if>""");
        model("counted", "select count(*) as n from merged");
        project.write("snapshots/history.sql", """
                <@config unique_key='id' strategy='check' check_cols=['note']/> select * from ${ref('orders')}""");
        model("versions", "select id, dbt_valid_from from history");

        assertThat(selected("column:orders.amount+")).containsExactlyInAnyOrder("orders", "merged", "history");
        assertThat(selected("column:orders.id+")).contains("counted", "versions");
        assertThat(selected("column:orders.note+")).contains("counted", "versions");
    }

    @Test
    void aStreamHasTheColumnsOfItsInput() {
        model("staged", "select * from orders");
        project.write("models/streams.yml", "streams: [{name: changes, model: staged}]");
        model("log", "<@config materialized='incremental'/> select amount, __change_type from ${stream('changes')}");

        assertThat(selected("column:staged.amount+")).containsExactlyInAnyOrder("staged", "log");
        assertThat(selected("column:staged.note+")).containsExactly("staged");
    }

    @Test
    void aSlipIsRefusedWithTheNearestName() {
        assertThat(project.fails("ls -Dselect=column:orders.amont+"))
                .contains("orders has no column 'amont'", "did you mean 'amount'?");
        assertThat(project.fails("ls -Dselect=column:order.amount+")).contains("did you mean 'orders'?");
        assertThat(project.fails("ls -Dselect=column:orders+")).contains("column:MODEL.COLUMN");
    }
}
