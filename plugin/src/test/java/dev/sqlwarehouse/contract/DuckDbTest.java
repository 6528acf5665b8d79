package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import org.junit.jupiter.api.Test;

class DuckDbTest extends EngineContract {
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
}
