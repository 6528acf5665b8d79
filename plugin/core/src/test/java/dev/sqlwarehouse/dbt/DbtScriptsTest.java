package dev.sqlwarehouse.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Models and tests that a materialization in Jinja builds. */
class DbtScriptsTest {
    @TempDir
    private Path folder;

    private TestProject project;

    private void start(TestEngine engine) {
        project = new TestProject(folder, engine);
        project.write("dbt_project.yml", "name: depot\nprofile: depot\n");
        project.sql(
                "create schema if not exists raw; create table raw.t (shop varchar(9), sku varchar(9), n int); insert into raw.t values ('a', 'x', 1), (null, 'x', 2)");
    }

    private void model(String name, String text) {
        project.write("models/" + name + ".sql", text);
    }

    @Test
    void aMaterializationRunsWithItsHooksAndAFailedOneLeavesNothing() {
        start(TestEngine.DUCKDB);
        project.write("macros/ledger.sql", """
      {% materialization ledger, default %}
        {{ run_hooks(pre_hooks) }}
        {% call statement('main') %}
          {{ 'insert into' if load_relation(this) else 'create table' }} {{ this }} {{ 'as' if not load_relation(this) }}
          select *, '{{ config.require('stamp') }}' as stamp from ({{ sql }}) as entries
        {% endcall %}
        {{ run_hooks(post_hooks) }}
        {{ adapter.commit() }}
      {% endmaterialization %}""");
        String text = "{{ config(materialized='ledger', stamp='%s', post_hook='%s') }} select n from {{ ref('base') }}";
        model("base", "{{ config(materialized='ephemeral') }} select max(n) as n from raw.t");
        model("kept", text.formatted("one", "update {{ this }} set n = n * 10"));
        model("reader", "{{ config(materialized='dynamic') }} select sum(n) as n from {{ ref('kept') }}");
        assertThat(project.succeeds("build")).doesNotContain("no effect");
        model("kept", text.formatted("two", ""));
        assertThat(project.succeeds("ls -Dselect=state:modified -Doutput=name")).contains("kept");
        project.succeeds("build");
        model("kept", text.formatted("three", "select nonsense"));
        assertThat(project.fails("build")).contains("macros/ledger.sql:7", "nonsense");

        assertThat(project.rows("from analytics.kept")).containsExactlyInAnyOrder("20|one", "2|two");
        assertThat(project.rows("from analytics.reader")).containsExactly("22");
    }

    @Test
    void aComputedKeyAndAStrategyOfTheProjectsOwnOnDuckDb() {
        computedKeyAndOwnStrategy(TestEngine.DUCKDB);
    }

    @Test
    @Tag("postgres")
    void aComputedKeyAndAStrategyOfTheProjectsOwnOnPostgres() {
        computedKeyAndOwnStrategy(TestEngine.POSTGRES);
    }

    private void computedKeyAndOwnStrategy(TestEngine engine) {
        start(engine);
        model("keyed", """
      select * {{ ', 9 as extra' if is_incremental() }} from raw.t
      {{ config(materialized='incremental', unique_key="coalesce(shop, '') || sku", on_schema_change='append_new_columns') }}""");
        model(
                "merged",
                "{{ config(materialized='incremental', incremental_strategy='merge', unique_key='sku') }} select sku, max(n) as n from raw.t group by 1");
        model(
                "doubled",
                "{{ config(materialized='incremental', incremental_strategy='twice') }} select max(n) as n from raw.t");
        project.write("macros/own.sql", """
      {% macro get_incremental_twice_sql(given) %}insert into {{ given.target_relation }} select n * 2 from {{ given.temp_relation }}{% endmacro %}
      {% macro default__get_merge_sql() %}{{ dbt.default__get_merge_sql(*varargs) }}; update {{ this }} set n = -n{% endmacro %}""");
        project.succeeds("run");
        project.sql("delete from raw.t where shop = 'a'; update raw.t set n = 3");
        project.succeeds("run");

        assertThat(project.rows("select shop, n, extra from analytics.keyed"))
                .containsExactlyInAnyOrder("a|1|NULL", "NULL|3|9");
        assertThat(project.rows("select * from analytics.merged")).containsExactly("x|-3");
        assertThat(project.rows("select * from analytics.doubled")).containsExactlyInAnyOrder("2", "6");
        project.succeeds("run -DfullRefresh");
        assertThat(project.rows("select * from analytics.keyed")).containsExactly("NULL|x|3");
    }

    @Test
    void aTestMaterializationMayWrapTheBuiltInOne() {
        start(TestEngine.DUCKDB);
        project.sql("create table raw.seen (name varchar, failures int)");
        project.write("macros/own.sql", """
      {% materialization test, default %}
        {% do dbt.materialization_test_default() %}
        {% do run_query("insert into raw.seen values ('" ~ model.name ~ "', " ~ load_result('main').data[0][0] ~ ")") %}
      {% endmaterialization %}""");
        model("m", "from raw.t");
        project.write(
                "models/m.yml",
                "models: [{name: m, columns: [{name: sku, data_tests: [{unique: {severity: warn}}, not_null]}, {name: shop, data_tests: [{not_null: {store_failures: true}}]}]}]");
        assertThat(project.fails("build")).contains("1 test passed, 1 test warned, 1 test failed");
        assertThat(project.rows("from raw.seen"))
                .containsExactlyInAnyOrder("unique_m_sku|1", "not_null_m_sku|0", "not_null_m_shop|1");
        assertThat(project.rows("select n from analytics_dbt_test__audit.not_null_m_shop"))
                .containsExactly("2");
    }

    @Test
    void filesAreWrittenAndReadWhereTheyLie() {
        start(TestEngine.DUCKDB);
        model("listed", "{{ config(materialized='external', location='listed.csv', delimiter=';') }} from raw.t");
        model(
                "parted",
                "{{ config(materialized='external', options={'partition_by': 'sku', 'overwrite': true}) }} from raw.t");
        model("none", "{{ config(materialized='external', format='json') }} from raw.t where false");
        project.succeeds("run");
        project.write(
                "models/s.yml",
                "sources: [{name: disk, meta: {external_location: '{name}.{ending}', ending: csv}, tables: [{name: listed}]}]");
        model(
                "total",
                "{{ config(materialized='table') }} select sum(n) as n from (select n from {{ source('disk', 'listed') }} union all select n from {{ ref('parted') }} union all select n from {{ ref('none') }})");
        project.succeeds("run");
        assertThat(project.read("./listed.csv")).startsWith("shop;sku;n");
        assertThat(project.rows("from analytics.total")).containsExactly("6");
    }

    @Test
    @Tag("postgres")
    void aMaterializedViewFollowsItsQueryAndDropsNoViewOfAnothers() {
        start(TestEngine.POSTGRES);
        String text =
                "{{ config(materialized='materialized_view', indexes=[{'columns': ['n']}]) }} select {{ function('times') }}(%s(n)) as n from {{ ref('base') }}";
        project.write("functions/times.sql", "select n * factor");
        project.write(
                "functions/times.yml",
                "functions: [{name: times, arguments: [{name: n, data_type: int}, {name: factor, data_type: int, default_value: 10}], returns: {data_type: int}}]");
        model("base", "{{ config(materialized='table') }} select * from raw.t");
        model("stored", text.formatted("max"));
        model("reader", "select * from {{ ref('stored') }}");
        project.succeeds("build");
        project.sql("insert into raw.t values ('b', 'y', 5); create view raw.theirs as select * from analytics.reader");
        project.succeeds("build");
        assertThat(project.rows("select * from raw.theirs")).containsExactly("50");

        model("stored", text.formatted("min"));
        assertThat(project.fails("build")).contains("would drop raw.theirs");
        project.sql("drop view raw.theirs");
        project.succeeds("build");
        assertThat(project.rows(
                        "select n, (select count(*) from pg_indexes where tablename = 'stored') from analytics.reader"))
                .containsExactly("10|1");

        assertThat(project.succeeds("plan")).contains("no changes");
        assertThat(project.succeeds("check")).doesNotContain("WARN");
        project.write("functions/times.yml", project.read("functions/times.yml").replace("10", "20"));
        model("base", "{{ config(materialized='table') }} select shop, sku, n::smallint as n from raw.t");
        project.succeeds("build -Dwarehouse.schema=pr -Dbase=analytics");
        project.succeeds("build -Dselect=state:modified+");
        assertThat(project.rows("select * from analytics.reader union all select * from pr.reader"))
                .containsExactly("20", "20");

        model("reader", "{{ config(materialized='materialized_view') }} select * from {{ ref('stored') }}");
        model("stored", text.formatted("min").replace("materialized_view", "table"));
        project.succeeds("build");
        project.delete("models/reader.sql");
        project.succeeds("prune -Ddrop");
        assertThat(project.relations("analytics")).containsExactlyInAnyOrder("base", "stored");
    }

    @ParameterizedTest
    @CsvSource({"incremental, external", "incremental, ledger", "ledger, table"})
    void rowsThatWereGatheredAreNotReplacedByAnotherKind(String first, String second) {
        start(TestEngine.DUCKDB);
        project.write(
                "macros/own.sql",
                "{% materialization ledger, default %}{{ return(dbt.materialization_table_default()) }}{% endmaterialization %}");
        model("m", "{{ config(materialized='" + first + "') }} select 1 as n");
        project.succeeds("run");
        model("m", "{{ config(materialized='" + second + "') }} select 2 as n");
        assertThat(project.fails("check")).contains("would lose the rows gathered so far");
        assertThat(project.fails("run")).contains("would lose the rows gathered so far");
        assertThat(project.rows("from analytics.m")).containsExactly("1");
        project.succeeds("run -DfullRefresh");
        assertThat(project.rows("from analytics.m")).containsExactly("2");
    }

    @Test
    @Tag("postgres")
    void aTableThatIsSwappedWithABackupGetsItsIndexesEachTime() {
        start(TestEngine.POSTGRES);
        project.write("macros/own.sql", """
      {% materialization table, default %}
        {% set old, backup = load_relation(this), make_backup_relation(this, 'table') %}
        {% do adapter.rename_relation(old, backup) if old %}
        {% call statement('main') %}{{ create_table_as(false, this, sql) }}{% endcall %}
        {% do create_indexes(this) %}
        {% do adapter.drop_relation(backup) %}
      {% endmaterialization %}""");
        model(
                "m",
                "{{ config(materialized='table', indexes=[{'columns': ['n'], 'unique': true}]) }} select n from raw.t");
        project.succeeds("run");
        project.succeeds("run");
        assertThat(project.rows("select count(*) from pg_indexes where tablename = 'm'"))
                .containsExactly("1");
    }

    @Test
    void aSandboxStartsFromTheBasesRowsAndWritesNoFile() {
        start(TestEngine.DUCKDB);
        String keyed =
                "{{ config(materialized='incremental', unique_key='abs(n)', post_hook={'sql': 'delete from raw.t where n = 1', 'in_sandbox': false}) }} select n, %d as v from raw.t";
        model("keyed", keyed.formatted(1));
        model(
                "file",
                "{{ config(materialized='external', location='file.csv') }} select sum(v) as v from {{ ref('keyed') }}");
        model(
                "reader",
                "{{ config(materialized='table') }} select {{ function('twice') }}(v::int) as v from {{ ref('file') }}");
        project.write("functions/twice.sql", "n * 2");
        project.write("functions/all.yml", """
      functions: [{name: twice, arguments: [{name: n, data_type: int}], returns: {data_type: int}}]
      unit_tests: [{name: doubles, model: reader, given: [{input: "ref('file')", rows: [{v: 4}]}], expect: {rows: [{v: 8}]}}]""");
        project.succeeds("build");
        model("keyed", keyed.formatted(5));
        project.succeeds("build -Dwarehouse.schema=pr -Dbase=analytics");
        assertThat(project.rows("from pr.reader")).containsExactly("12");
        assertThat(project.relations("pr")).containsExactlyInAnyOrder("keyed", "file", "reader");
        assertThat(project.read("./file.csv").lines()).containsExactly("v", "2");

        model("reader", "select nonsense from {{ ref('keyed') }}");
        project.write("functions/all.yml", project.read("functions/all.yml").replaceAll("unit_tests.*", ""));
        assertThat(project.fails("check")).contains("nonsense");
    }

    @Test
    void aDatabaseInMemoryReadsTheFilesOfAModelThatIsNotSelected() {
        start(TestEngine.DUCKDB);
        project.forgetConnection();
        project.write("profiles.yml", "depot: {target: t, outputs: {t: {type: duckdb}}}");
        project.write(
                "dbt_project.yml",
                "name: depot\nprofile: depot\non-run-start: '{{ register_upstream_external_models() }}'\nmodels: {+materialized: external, +format: csv}");
        model("first", "select {{ var('n', 1) }} as n");
        model("second", "from {{ ref('first') }}");
        project.succeeds("run");
        project.delete("./second.csv");
        project.succeeds("run -Dselect=second -Dvar.n=2");
        assertThat(project.read("./second.csv").lines()).containsExactly("n", "1");
    }

    @Test
    @Tag("trino")
    @Tag("variant")
    @DisabledIfSystemProperty(
            named = "test.trino.deployed",
            matches = "true",
            disabledReason = "a JDBC catalog has no materialized views")
    void aMaterializedViewOnTrino() {
        start(TestEngine.TRINO);
        model("stored", "{{ config(materialized='materialized_view') }} select max(n) as n from raw.t");
        project.succeeds("run");
        project.sql("insert into raw.t values ('b', 'y', 5)");
        project.succeeds("run");
        assertThat(project.rows("select * from analytics.stored")).containsExactly("5");
    }

    @Test
    void aSandboxRunsNoScriptThatWritesOutsideIt() {
        start(TestEngine.DUCKDB);
        project.write(
                "macros/own.sql",
                "{% materialization into_raw, default %}{% call statement('main') %}insert into raw.t {{ sql }}{% endcall %}{% endmaterialization %}");
        model("other", "select 1 as n");
        project.succeeds("run");
        model("m", "{{ config(materialized='into_raw') }} select 'c', 'z', 9");
        assertThat(project.fails("run -Dwarehouse.schema=pr -Dbase=analytics"))
                .contains("may write outside the sandbox");
        assertThat(project.rows("select count(*) from raw.t")).containsExactly("2");
    }
}
