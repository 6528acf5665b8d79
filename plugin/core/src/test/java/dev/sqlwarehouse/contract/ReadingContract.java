package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import org.junit.jupiter.api.Test;

/** Templates that read the warehouse, and the helpers that rest on that. */
interface ReadingContract extends OnEngine {
    @Test
    default void aPivotFollowsTheValuesOfAParentThatTheSameRunBuilds() {
        source("id int, \"order\" varchar, n int", "");
        model("stg", TABLE, FROM_T);
        model("wide", TABLE, """
                select id, ${sql.pivot('order', column_values(ref('stg'), 'order'), {"then_value": "n"})}
                from ${ref('stg')} group by id""");
        succeeds("run");
        assertThat(project().columns("analytics.wide")).containsExactly("id integer");

        sql("insert into raw.t values (1, 'card', 5), (1, 'gift''s \"x\"', 2), (1, 'card', 1), (2, null, 9)");
        succeeds("run");

        assertRows("select id, card, \"gift's \"\"x\"\"\" from analytics.wide", "1|6|2", "2|0|0");
        assertThat(project().read("./target/warehouse/compiled/models/wide.sql"))
                .contains("as \"card\"")
                .doesNotContain("Provisional");
    }

    @Test
    default void aUnionMatchesByNameAndWidensAndUnpivotTurnsColumnsIntoRows() {
        source("id int, secret varchar, \"order\" decimal(4,1), code int", "(1, 'x', 1.5, 7)");
        sql("create table raw.u (\"order\" decimal(4,3), code varchar, id bigint, \"gift's\" date);"
                + " insert into raw.u values (0.125, '007', 5000000000, date '2024-01-01')");
        model("united", "materialized='ephemeral'", "${sql.union([source('raw', 't'), source('raw', 'u')], 'origin')}");
        model("m", TABLE, "select ${sql.star(ref('united'), ['SECRET'], 'x')} from ${ref('united')} as x");
        model(
                "long",
                "",
                "${sql.unpivot(ref('m'), {'exclude': ['id'], 'remove': ['origin', 'code'], 'value_name': 'cell'})}");
        model(
                "names",
                "",
                "select '<#list columns(ref('m'))?filter(c -> c.type == sql.type_bigint()) as c>${c.name}</#list> ${ref('m').schema} ${ref('m').name}' as text");

        succeeds("run");

        assertRows("select * from analytics.m", "t|1|1.500|7|NULL", "u|5000000000|0.125|007|2024-01-01");
        assertRows(
                "select id, field_name, cell from analytics.long",
                "1|order|1.500",
                "1|gift's|NULL",
                "5000000000|order|0.125",
                "5000000000|gift's|2024-01-01");
        assertRows("select text from analytics.names", "id analytics m");
    }

    @Test
    default void aDateSpineMayBeLongOrEmptyAndTakeItsEndsFromATable() {
        source("day date", "(date '2024-01-31'), (date '2024-04-01')");
        String ends =
                "'(select min(day) from ' + source('raw', 't') + ')', '(select max(day) from ' + source('raw', 't') + ')'";
        model("months", "", "${sql.date_spine('month', " + ends + ")}");
        model("hours", "", "${sql.date_spine('hour', \"date '2022-01-01'\", \"date '2024-01-01'\")}");
        model("nothing", "", "${sql.date_spine('day', \"date '2024-01-02'\", \"date '2024-01-01'\")}");

        succeeds("run");

        assertRows(
                "select date_month from analytics.months",
                "2024-01-31 00:00:00",
                "2024-02-29 00:00:00",
                "2024-03-31 00:00:00");
        assertRows(
                "select count(distinct date_hour), max(date_hour) from analytics.hours", "17520|2023-12-31 23:00:00");
        assertRows("select * from analytics.nothing");
    }

    @Test
    default void valuesKeepTheirKindsAndAWatermarkItsMicroseconds() {
        source(
                "id int, seen timestamp(6), day date, ok boolean",
                "(1, timestamp '2024-01-01 00:00:00.000250', date '2024-01-01', true)");
        model("m", "materialized='incremental'", """
                <#assign first = query("select id, day, ok, cast(null as int) as gap from " + source('raw', 't') + " order by id;")>
                select id, seen from ${source('raw', 't')}
                where <#list first[0..*1] as row>id >= ${row.id + row.gap!0} and day >= ${literal(row.day)} and ${row.ok?then('true', 'false')}</#list>
                <#if is_incremental()> and seen > ${literal((query("select max(seen) as latest from " + this)[0].latest)!0)} </#if>""");
        succeeds("run");
        sql("insert into raw.t values (2, timestamp '2024-01-01 00:00:00.000251', date '2024-01-02', false)");

        assertThat(succeeds("run")).doesNotContain("its SQL changed");

        assertRows("select id from analytics.m", "1", "2");
        succeeds("audit");
    }

    @Test
    default void aTemplatesQueryCannotWriteOrRunAway() {
        source("id int", "(1)");
        model(
                "direct",
                "",
                "select 1 as n\n<#list query('select 1 as n') as row>, ${query('delete from raw.t')?size} as m</#list>");
        model(
                "nested",
                "",
                "select ${query('with gone as (delete from raw.t returning id) select * from gone')?size} as n");
        model(
                "second",
                "",
                "select 1 as n <#list query('select 1 as n') as row>, ${query('select 1; delete from raw.t')?size} as m</#list>");
        model("large", "", "select\n\n${query('select a.n from ' + sql.series(1, 10001) + ' as a')?size} as n");
        model("fine", "", "select ${query('select a.n from ' + sql.series(1, 10000) + ' as a')?size} as n");

        assertThat(fails("run"))
                .contains(
                        "models/direct.sql:2: a template's query cannot write",
                        "models/nested.sql:1: a template's query cannot write")
                .contains(
                        "models/second.sql:1: a template's query is one SELECT",
                        "models/large.sql:3: a template's query gives more than the limit of 10,000 rows");

        assertRows("select id, n from raw.t cross join analytics.fine", "1|10000");
    }

    @Test
    @Variant
    default void aDynamicTableLooksThroughAViewThatReadsTheWarehouseAndFollowsItsSql() {
        source("k int, n int", "(1, 1), (1, 5), (2, 4)");
        sql("create table raw.u (bound int); insert into raw.u values (0)");
        model("v", "", """
                select ${sql.star(source('raw', 't'))} from ${source('raw', 't')}
                where n > ${(query('select bound from ' + source('raw', 'u'))[0].bound)!100}""");
        model("d", DYNAMIC, "select k, sum(n) as n from ${ref('v')} group by k");
        succeeds("run");
        sql("insert into raw.t values (2, 3)");

        assertThat(succeeds("run -Dselect=d")).contains("incremental by k");
        assertRows("select * from analytics.d", "1|6", "2|7");

        sql("update raw.u set bound = 3");
        assertThat(succeeds("run -Dselect=d")).contains("unchanged");
        succeeds("run");
        assertRows("select * from analytics.d", "1|5", "2|4");
    }

    @Test
    default void callRunsAMacrosStatements() {
        source("id int, name varchar", "(1, 'a'), (2, 'it''s; b')");
        sql("create table raw.u (id int)");
        model("doomed", "materialized='ephemeral'", FROM_T);
        project().write("macros/m.ftl", """
                <#macro forget name fail=false>
                insert into raw.u select id from ${ref('doomed')} where name = ${literal(name)};
                <#list column_values(source('raw', 't'), 'id')?filter(id -> id gt 1) as id>delete from raw.t where id = ${id};</#list>
                <#if fail>select nonsense</#if>
                </#macro>""");

        assertThat(succeeds("call -Dmacro=forget -Darg.name=x -DdryRun"))
                .contains("delete from raw.t where id = 2", "Would run 2 statements");
        succeeds("call -Dmacro=forget -Darg.name=\"it's; b\"");
        assertRows("select t.id, u.id from raw.t cross join raw.u", "1|2");

        assertThat(fails("call -Dmacro=forget -Darg.name=a -Darg.fail=true"))
                .contains(
                        "macros/m.ftl:4: a statement failed",
                        engine() == TestEngine.TRINO ? "have taken effect" : "nothing was changed");
        assertRows("select count(*) from raw.u", engine() == TestEngine.TRINO ? "2" : "1");
    }

    @Test
    default void aFloatingPointValueEqualsItsLiteral() {
        source("r real, d double precision", "(0.1, 1e-7), (1.1, 0.30000000000000004), (1.1, 1e20)");
        model("m", TABLE, """
                <#assign t = source('raw', 't')>
                select count(*) as n from ${t} where r in (${literal(column_values(t, 'r'))}) and d in (${literal(column_values(t, 'd'))})
                and r >= ${literal((query('select min(r) as lowestValue from ' + t)[0].lowestValue)!99)}""");
        succeeds("run");
        assertRows("select n from analytics.m", "3");
    }

    @Test
    default void aPostHookReadsTheTableThatItFollows() {
        source("id int, v int", "(1, 2)");
        sql("create table raw.seen (names varchar)");
        project().write("models/m.yml", """
                models:
                  - name: m
                    config:
                      post_hook: "insert into raw.seen values ('<#list columns(this) as c>${c.name};</#list>')"
                """);
        model("m", TABLE, FROM_T);
        succeeds("run");
        model("m", TABLE, "select id from ${source('raw', 't')}");
        succeeds("run");
        assertRows("select names from raw.seen", "id;v;", "id;");
    }
}
