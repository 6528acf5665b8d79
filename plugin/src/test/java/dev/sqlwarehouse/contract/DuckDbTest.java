package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.List;
import org.junit.jupiter.api.Test;

class DuckDbTest extends EngineContract implements IndexContract {
    DuckDbTest() {
        super(TestEngine.DUCKDB);
    }

    @Test
    void ownSyntaxReachesTheEngineUntouched() {
        model(
                "m",
                "",
                "from (select [1, 2, 3][1:2] as list, {'a': 1}.a as field, $$it's; ?$$ as text, 7 // 2 as half,)");
        succeeds("run");

        assertRows("select * from analytics.m", "[1, 2]|1|it's; ?|3");
    }

    @Override
    public String commentOnM() {
        return "select comment from duckdb_tables() where table_name = 'm'";
    }

    @Test
    void queryThatTheParserCannotReadIsRebuiltUnlessItsKeyIsDeclared() {
        source("id int, v int", "(1, 3), (2, 3)");
        String query = "select id, sum(v) // 2 as half from ${source('raw', 't')} group by all";
        model("unproven", DYNAMIC, query);
        model("declared", DYNAMIC + " refresh_key='id'", query);
        model("hidden", DYNAMIC, "select id from raw.t");
        succeeds("run");
        sql("insert into raw.t values (2, 3)");

        assertThat(succeeds("run"))
                .contains(
                        "full: the SQL parser cannot read it",
                        "incremental by id: 1 key",
                        "full: it reads raw.t without ref()");
        assertRows("select * from analytics.declared", "1|1", "2|3");
    }

    @Test
    void auditFindsAFalsePromise() {
        declare(", change_tracking: append_only, cursor: id", "");
        source("id int, v int", "(1, 1)");
        model("m", DYNAMIC, TOTALS);
        succeeds("run");
        sql("update raw.t set v = 2");
        succeeds("run");

        assertThat(fails("audit")).contains("id=1");
    }

    @Test
    void schemaMayHaveTheNameOfTheFile() {
        model("m", "materialized='incremental' unique_key='a'", "select 1 as a");
        model("v", "", "select * from ${ref('m')}");

        succeeds("run -Dwarehouse.schema=warehouse");
        succeeds("run -Dwarehouse.schema=warehouse");

        assertRows("select a from warehouse.warehouse.v", "1");
    }

    @Test
    void viewThatWasAlreadyBrokenBlocksNothing() {
        model("m", "materialized='table'", "select 1 as a");
        succeeds("run");
        sql("create table raw.u (b int); create view raw.old as select * from analytics.m, raw.u; drop table raw.u");

        model("m", "materialized='table'", "select 2 as c");
        succeeds("run");

        assertRows("select c from analytics.m", "2");
    }

    @Test
    void nestedValuesAreComparedAndKept() {
        snapshot("unique_key='id' strategy='check' check_cols='all'");
        source("id int, tags int[], detail struct(a int)", "(1, [1], {'a': 1}), (2, [2], {'a': 2})");
        succeeds("snapshot -DasOf=2024-01-01");
        source("id int, tags bigint[], detail struct(a int)", "(1, [3000000000], {'a': 1}), (2, [2], {'a': 2})");

        assertThat(succeeds("snapshot")).contains("0 new, 1 changed");
    }

    @Test
    void microbatchTellsTablesApartByTheirCatalog() {
        project().write("models/sources.yml", """
            sources:
              - {name: eu, database: eu, schema: raw, tables: [{name: events, event_time: seen}]}
              - {name: us, database: us, schema: raw, tables: [{name: events, event_time: seen}]}
            """);
        model(
                "m",
                "materialized='incremental' incremental_strategy='microbatch' event_time='seen' batch_size='day' begin='2024-01-01'",
                "select * from ${source('eu', 'events')} union all select * from ${source('us', 'events')}");

        project().keepingOpen(() -> {
            for (String region : List.of("eu", "us")) {
                sql(
                        "attach ':memory:' as %1$s; create schema %1$s.raw; create table %1$s.raw.events as select '%1$s' as region, date '2024-01-01' as seen"
                                .formatted(region));
            }
            succeeds("run -DasOf=2024-01-01");
        });

        assertRows("select region from analytics.m", "eu", "us");
    }
}
