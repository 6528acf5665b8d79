package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Where templates that read the warehouse meet the other features. No engine affects that. */
class SecondRenderingTest extends ProjectTest {
    private static final String PIVOT =
            "select id, ${sql.pivot('method', column_values(ref('stg'), 'method'))} from ${ref('stg')} group by id";

    SecondRenderingTest() {
        super(TestEngine.DUCKDB);
    }

    private void pivot() {
        source("id int, method varchar", "(1, 'card'), (2, 'cash')");
        model("stg", TABLE, FROM_T);
        model("wide", TABLE, PIVOT);
    }

    @Test
    void compileDoesNotConnectAndSaysSo() {
        model("stg", "", "select 1 as id");
        model("wide", "", PIVOT + " having id in (${literal(column_values(ref('stg'), 'id'))})");
        model("looped", "", "<#list column_values(ref('stg'), 'id') as id>select ${id} as id<#sep> union all </#list>");

        succeeds("compile -Dwarehouse.url=jdbc:duckdb:absent/folder/x.duckdb");

        assertThat(project().read("./target/warehouse/compiled/models/wide.sql"))
                .startsWith("-- Provisional");
        assertThat(project().read("./target/warehouse/compiled/models/stg.sql")).startsWith("select");
    }

    @Test
    void whatOnlyTheSecondRenderingFindsIsRefused() {
        pivot();
        model(
                "late_ref",
                "",
                "select 1 as n\n<#list columns(ref('stg')) as c>, (select 1 from ${ref('wide')} limit 1) as ${c.name}</#list>");
        model("late_config", "", "<@config alias='a' + columns(ref('stg'))?size/> select 1 as n");

        assertThat(fails("run"))
                .contains("models/late_ref.sql:2: 'wide' is named only once the template has read the warehouse")
                .contains("models/late_config.sql:1: 'alias' depends on what the template reads");
    }

    @Test
    void emptyListsAndNullsAreExplained() {
        model("m", "", "select ${query('select 1 as n')[0].n} as n");
        assertThat(fails("compile")).contains("models/m.sql:1", "first rendered with empty lists");

        model("m", "", "select 1 as n <#list query('select null as n') as row>, ${row.n} as m</#list>");
        assertThat(fails("run")).contains("'row.n' is not defined", "for a NULL, give a default");
    }

    @Test
    void anErrorInRenderedSqlNamesItsLine() {
        pivot();
        model(
                "wide",
                TABLE,
                "select id\n<#list column_values(ref('stg'), 'method') as m>\n, nonsense as ${m}\n</#list>\nfrom ${ref('stg')}");

        assertThat(fails("run")).contains("models/wide.sql:4: ", "nonsense as card");
    }

    @Test
    void checkBindsRealValuesAndSaysWhatItCannotKnowYet() {
        pivot();
        model("reader", "", "select card from ${ref('wide')}");
        model("starred", "", "select ${sql.star(ref('stg'), ['method'])} from ${ref('stg')}");
        model("wrong", "", "select method from ${ref('starred')}");

        assertThat(fails("check"))
                .contains(
                        "cannot be checked before stg is built",
                        "models/wrong.sql",
                        "3 checked, 1 not checked, 1 error");

        project().delete("models/wrong.sql");
        succeeds("run");
        assertThat(succeeds("run -DdryRun")).contains("as \"cash\"", "4 checked");
        model("reader", "", "select cheque from ${ref('wide')}");
        assertThat(fails("check")).contains("models/reader.sql");
    }

    @Test
    void unitTestsFeedTheTemplateTheirRowsOrAnOverride() {
        pivot();
        model("stg", "materialized='ephemeral'", "select ${sql.star(source('raw', 't'))} from ${source('raw', 't')}");
        project().write("models/unit.yml", """
                unit_tests:
                  - name: by_rows
                    model: wide
                    given: [{input: "ref('stg')", rows: [{id: 7, method: cheque}]}]
                    expect: {rows: [{id: 7, cheque: 1}]}
                  - name: by_override
                    model: wide
                    overrides: {macros: {column_values: [cheque, gold]}}
                    given: [{input: "ref('stg')", rows: [{id: 7, method: cheque}]}]
                    expect: {rows: [{id: 7, cheque: 1, gold: 0}]}
                """);

        assertThat(succeeds("check")).contains("2 tests passed");
        assertThat(succeeds("build")).contains("2 tests passed");

        assertRows("select id, card, cash from analytics.wide", "1|1|0", "2|0|1");
    }

    @Test
    void aGenericTestReadsTheRowsThatAreAboutToBePublished() {
        source("id int, a int, b int", "(1, 1, 1), (9, null, null)");
        model("m", TABLE, "select id, a from ${source('raw', 't')}");
        project().write("macros/m.ftl", """
                <#macro test_filled model>
                select * from ${model} where false <#list columns(model) as c> or ${identifier(c.name)} is null</#list>
                  or ${(query("select max(id) as id from " + model)[0].id)!0} > 5
                </#macro>""");
        project().write("models/m.yml", "models: [{name: m, data_tests: [{filled: {config: {where: id <> 9}}}]}]");
        succeeds("build");
        model("m", TABLE + " post_hook='update ${this} set b = null'", FROM_T);
        assertThat(fails("build")).contains("found 1 bad row");

        model("m", TABLE, FROM_T + " union all select 6, 1, 1");
        assertThat(fails("build")).contains("found 2 bad rows");
        assertRows("select * from analytics.m", "1|1", "9|NULL");
    }

    @Test
    void aBuiltInTestTakesItsValuesFromAnotherTable() {
        pivot();
        model("methods", "", "select 'card' as name");
        project().write("models/m.yml", """
                models:
                  - name: stg
                    columns: [{name: method, data_tests: [{accepted_values: {values: "${column_values(ref('methods'), 'name')}"}}]}]
                """);

        assertThat(fails("build")).containsPattern("found 1 bad row(?s).*cash");
    }

    @Test
    void editsWithinALoopCountAsModifiedAndNewDataDoesNot() {
        pivot();
        String macros =
                "<#function cell m><#return literal(m) + ' || ' + literal(var('mark', '%s'))></#function>\n<#function other><#return %d></#function>";
        project().write("macros/m.ftl", macros.formatted("!", 1));
        model(
                "wide",
                "",
                "select id <#list column_values(ref('stg'), 'method') as m>, ${cell(m)} as ${m}</#list> from ${ref('stg')}");
        succeeds("build");
        sql("insert into raw.t values (3, 'gold')");
        succeeds("build");
        String modified = "ls -Dselect=state:modified";

        project().write("macros/m.ftl", macros.formatted("!", 2));
        assertThat(succeeds(modified)).doesNotContain("wide");
        assertThat(succeeds(modified + " -Dvar.mark=x")).contains("wide");
        project().write("macros/m.ftl", macros.formatted("?", 2));
        assertThat(succeeds(modified)).contains("wide");
    }

    @Test
    void aDeferredParentIsReadWhereItIs() {
        pivot();
        succeeds("run");
        project().write("./prod/manifest.json", project().read("./target/warehouse/manifest.json"));
        sql("insert into raw.t values (3, 'gold')");
        String sandbox = " -Dwarehouse.schema=dev -Ddefer -Dstate=prod";

        assertThat(succeeds("show -Dselect=wide" + sandbox)).contains("cash").doesNotContain("gold");
        assertThat(succeeds(
                        "show -Dsql=\"select ${literal(column_values(ref('stg'), 'method')?join('+'))}\"" + sandbox))
                .contains("card+cash");
        succeeds("run -Dselect=wide" + sandbox);

        assertThat(project().relations("dev")).containsExactly("wide");
        assertRows("select * from dev.wide", "1|1|0", "2|0|1");
    }

    @Test
    void theSiteShowsAndTracesTheSqlThatLastRanWithoutItsSecrets() {
        pivot();
        project().setEnvironment("WAREHOUSE_SECRET_SALT", "peppercorn");
        model("inner", "materialized='ephemeral'", PIVOT);
        model("wide", TABLE, "select *, ${literal(env_var('WAREHOUSE_SECRET_SALT'))} as salt from ${ref('inner')}");
        assertThat(succeeds("ls -Dselect=column:stg.method+")).contains("wide");
        succeeds("run");

        assertThat(succeeds("docs")).contains("Traced 9 of 9 columns");

        assertThat(project().read("./target/warehouse/site/data.js"))
                .contains("'cash'", "As last rendered for a run")
                .doesNotContain("Provisional");
        assertRows("select 1 from analytics__state.positions where content like '%pepper%'");
    }

    @Test
    void onlyTheBranchThatRunsReadsTheWarehouse() {
        source("id int", "(1)");
        model("m", "materialized='incremental'", FROM_T);
        succeeds("run");
        model("m", "materialized='incremental'", """
                select id, id as copy from ${source('raw', 't')}
                <#if is_incremental()> where id > ${(query("select max(copy) as n from " + this)[0].n)!0} </#if>""");

        succeeds("run -DfullRefresh");
        sql("insert into raw.t values (2)");
        succeeds("run");

        assertRows("select copy from analytics.m", "1", "2");
    }

    @Test
    void hooksSnapshotsAndStreamsReadTheWarehouseToo() {
        source("id int, secret int", "(1, 2)");
        sql("create table raw.u (note varchar)");
        project().write("warehouse.yml", """
                on-run-end: "<#list columns(ref('s'))[0..*1] as c>insert into raw.u values ('end ${c.name}')</#list>"
                streams: [{name: news, source: raw.t, show_initial_rows: true}]
                models: {+post_hook: "<#list columns(source('raw', 't')) as c>insert into raw.u values ('${c.name}');</#list>"}
                """);
        project()
                .write(
                        "snapshots/s.sql",
                        "<@config " + CHECK_ALL
                                + "/> select ${sql.star(source('raw', 't'), ['secret'])} from ${source('raw', 't')}");
        model(
                "m",
                "materialized='incremental'",
                "select ${sql.star(stream('news'), ['secret'])} from ${stream('news')}");

        succeeds("build");

        assertRows("select note from raw.u", "id", "secret", "end id");
        assertRows("select * from analytics.m", "1|INSERT");
        assertThat(project().columns("analytics.s")).noneMatch(column -> column.startsWith("secret"));
    }

    @Test
    void theColumnsOfARelationAreLookedUpOnceARun() {
        source("id int", "(1)");
        Stream.of("a", "b", "c")
                .forEach(
                        name -> model(
                                name,
                                "",
                                "select ${sql.star(source('raw', 't'))}, ${columns(source('raw', 't'))?size} as n from ${source('raw', 't')}"));
        var lookUps = new AtomicInteger();
        project().beforeStatement(sql -> lookUps.addAndGet(sql.contains("select * from \"raw\".\"t\"") ? 1 : 0));

        succeeds("run");

        assertThat(lookUps).hasValue(1);
    }

    @Test
    void aQueryAdvancesNoSequence() {
        sql("create sequence raw.ids");
        model("m", "", "select ${query(\"select nextval('raw.ids') as n\")?size} as n");

        assertThat(fails("run")).contains("cannot write");

        assertRows("select nextval('raw.ids')", "1");
    }

    @Test
    void whatAnEngineWouldRenameOrRoundIsRefused() {
        source("id bigint, method varchar", "(1, 'card'), (2, 'Card')");
        sql("create table raw.u (id double)");
        model("stg", "", FROM_T);
        model("wide", "", PIVOT);
        model("united", "", "${sql.union([source('raw', 't'), source('raw', 'u')])}");

        assertThat(fails("run"))
                .contains("'Card' and 'card' the same column", "'id', which is bigint in t and double precision in u");
    }

    @Test
    void namesOfTheProjectsOwnBeatBuiltIns() {
        project().write("macros/m.ftl", """
                <#function columns n><#return n + " as one"></#function>
                <#macro test_below model limit>select * from ${model} where one >= ${limit}</#macro>""");
        model("m", "", "select ${columns('1')}, ${query!'2'} as two");
        project().write("models/m.yml", "models: [{name: m, data_tests: [{below: {limit: 2}}]}]");

        succeeds("build");

        assertRows("select one, two from analytics.m", "1|2");
    }

    @Test
    void callNamesWhatIsWrongWithItsMacro() {
        project()
                .write(
                        "macros/m.ftl",
                        "<#macro tidy days>begin; select ${days}; commit; select 2</#macro>\n<#function cents><#return 1></#function>");

        assertThat(fails("call")).contains("-Dmacro=NAME");
        assertThat(fails("call -Dmacro=tidi")).contains("did you mean 'tidy'?");
        assertThat(fails("call -Dmacro=cents")).contains("macros/m.ftl:2: 'cents' is a function");
        assertThat(fails("call -Dmacro=tidy")).contains("days");
        assertThat(fails("call -Dmacro=tidy -Darg.days=1")).contains("macros/m.ftl:1: a call is one transaction");
    }

    @Test
    void onlyWhatATemplateCanReachCountsAsItsLogic() {
        source("id int", "(1), (2)");
        project()
                .write(
                        "macros/m.ftl",
                        "<#assign USED = 1>\n<#assign UNUSED = 1>\n<#function setting name><#return var(name, 1)></#function>");
        model("m", "materialized='incremental' unique_key='id' on_logic_change='rebuild'", """
                select id <#list columns(source('raw', 't')) as c>, ${setting('wanted')} + ${USED} as n, '${target.name}' as t</#list>
                from ${source('raw', 't')}""");
        succeeds("run");
        sql("delete from raw.t where id = 1");
        project().write("macros/m.ftl", project().read("macros/m.ftl").replace("UNUSED = 1", "UNUSED = 2"));
        succeeds("run -Dvar.unrelated=1");
        assertRows("select id from analytics.m", "1", "2");
        succeeds("run -Dvar.wanted=5");
        assertRows("select * from analytics.m", "2|6|default");
        succeeds("run -Dvar.wanted=5 -Dwarehouse.target=prod -Dselect=state:modified");
        assertRows("select * from analytics.m", "2|6|prod");
        project().write("macros/m.ftl", project().read("macros/m.ftl").replace(" USED = 1", " USED = 2"));
        succeeds("run -Dvar.wanted=5 -Dwarehouse.target=prod");
        assertRows("select * from analytics.m", "2|7|prod");
    }

    @Test
    void aFullRefreshDoesNotReadTheRowsThatItReplaces() {
        source("id int", "(1), (2)");
        model(
                "m",
                "materialized='incremental'",
                FROM_T + " where id > ${(query('select max(id) as n from ' + this)[0].n)!0}");
        succeeds("run");
        succeeds("run");
        succeeds("run -DfullRefresh");
        assertRows("select id from analytics.m", "1", "2");
        model(
                "m",
                "materialized='incremental'",
                FROM_T + " where id > ${query('from ' + source('raw', 't') + ' except from ' + this)?size}");
        assertThat(fails("run -DfullRefresh")).contains("models/m.sql", "read 'this' only under is_incremental()");
        assertRows("select id from analytics.m", "1", "2");
    }

    @Test
    void aDefaultDoesNotHideAColumnThatTheQueryLacks() {
        model("m", "", "select ${(query('select 1 as latest')[0].lastest)!0} as n");
        assertThat(fails("run")).contains("the query has no column 'lastest'", "did you mean 'latest'");
    }

    @Test
    void aUnionTellsTablesOfOneNameApartAndAPivotTakesAnExpression() {
        source("a boolean, b boolean", "(true, false), (false, false)");
        sql("create schema us; create table us.t as select false as a, true as b");
        project().write("models/us.yml", "sources: [{name: us, tables: [{name: t}]}]");
        model("both_shops", "", "${sql.union([source('raw', 't'), source('us', 't')], 'shop')}");
        model("m", "", "select shop, ${sql.pivot('a or b', [false, true])} from ${ref('both_shops')} group by shop");
        succeeds("run");
        assertRows("select * from analytics.m", "raw.t|1|1", "us.t|0|1");
    }
}
