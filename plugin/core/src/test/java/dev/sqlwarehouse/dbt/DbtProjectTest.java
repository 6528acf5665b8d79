package dev.sqlwarehouse.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What no engine affects in a dbt project. */
class DbtProjectTest {
    private TestProject project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("dbt_project.yml", "name: depot\nprofile: depot\n");
    }

    private void model(String name, String text) {
        project.write("models/" + name + ".sql", text);
    }

    private List<String> listed(String flags) {
        return project.succeeds("ls -Dformat=csv " + flags)
                .lines()
                .dropWhile(line -> !line.startsWith("name,"))
                .skip(1)
                .map(line -> line.split(",", 2)[0])
                .toList();
    }

    @Test
    void theProfileGivesWhatTheSettingsDoNot() {
        project.forgetConnection();
        project.setEnvironment("HOME", project.folder().toString());
        model("m", "select '{{ target.name }} {{ target.threads }} {{ target.profile_name }}' as seen");
        assertThat(project.fails("run")).contains("there is no profiles.yml in");

        project.setEnvironment("LAYER", "live");
        project.write("./.dbt/profiles.yml", """
            depot:
              target: dev
              outputs:
                dev: {type: duckdb, path: ../../../warehouse.duckdb, schema: mine, threads: 2}
                prod: {type: duckdb, path: ../../../warehouse.duckdb, schema: "{{ env_var('LAYER') }}", threads: 3}
                cloud: {type: snowflake}
            """);
        project.succeeds("run");
        project.succeeds("run -Dwarehouse.target=prod");
        project.succeeds("run -Dwarehouse.schema=other");

        assertThat(project.rows("from mine.m union all from live.m union all from other.m"))
                .containsExactly("dev 2 depot", "prod 3 depot", "dev 2 depot");
        assertThat(project.fails("run -Dwarehouse.target=prd")).contains("profiles.yml:3", "did you mean 'prod'?");
        assertThat(project.fails("run -Dwarehouse.target=cloud"))
                .contains("profiles.yml:6", "use duckdb, postgres or trino");
    }

    @Test
    void aProfilesPasswordIsASecret() {
        project.forgetConnection();
        project.setEnvironment("DBT_ENV_SECRET_KEY", "k3y-of-the-depot");
        project.write(
                "profiles.yml",
                "depot: {target: dev, outputs: {dev: {type: postgres, host: 127.0.0.1, user: u, password: pa55-of-the-depot, dbname: d, schema: s}}}");
        model(
                "m",
                "{{ log('pa55-of-the-depot ' ~ env_var('DBT_ENV_SECRET_KEY'), info=true) }} select '{{ target }}' as seen");

        assertThat(project.succeeds("compile")).contains("***** *****");
        assertThat(project.read("./target/warehouse/compiled/models/m.sql"))
                .contains("'user': 'u'")
                .doesNotContain("password");
    }

    @Test
    void aNodeThatNeedsWhatIsAbsentFailsAloneAndSkipsItsReaders() {
        model("plain", "select 1 as n");
        model("custom", "{{ config(materialized='vault') }} select * from {{ ref('plain') }}");
        model("below", "select * from {{ ref('custom') }}");
        model("unknown", "select\n{{ spark_utils.pick() }}");
        model("unset", "select {{ var('missing') }}");
        project.write("models/snake.py", "def model(dbt, session):\n    return dbt.ref(\"plain\")\n");

        assertThat(project.fails("run"))
                .contains(
                        "models/custom.sql:1: materialized='vault' is not supported",
                        "models/snake.py: a Python model is not supported",
                        "models/unknown.sql:2: 'spark_utils' is undefined",
                        "models/unset.sql:1: the var 'missing' has no value",
                        "1 built, 4 errors, 1 skipped");
        assertThat(listed("-Dselect=+snake")).containsExactly("plain", "snake");
    }

    @Test
    void bothLanguagesReadEachOtherAndTakeEveryKey() {
        project.write("seeds/sales.csv", "shop,amount\n1,5\n2,7\n");
        project.write("macros/twice.ftl", "<#function twice x><#return '2 * ' + x></#function>");
        project.write(
                "models/doubled.sql.ftl",
                "<@config materialized='table' schema='mid'/> select shop, ${twice('amount')} as amount from ${ref('sales')}");
        model(
                "totals",
                "{{ config(materialized='dynamic') }} select shop, sum(amount) as amount from {{ ref('doubled') }} group by shop");
        project.succeeds("build");
        project.write("seeds/sales.csv", "shop,amount\n1,5\n2,7\n2,1\n");

        assertThat(project.succeeds("build")).contains("incremental by shop: 1 key");
        assertThat(project.rows("from analytics.totals order by 1")).containsExactly("1|10", "2|16");
    }

    @Test
    void anUnknownKeyWarnsOnceAndDbtsDefaultsHold() {
        model("a", "{{ config(materialized='incremental', sort='n') }} select 1 as n");
        model("b", "{{ config(sort='n') }} select 1 as n");
        assertThat(project.succeeds("run")).containsOnlyOnce("the key 'sort' in config has no effect here");

        model("a", "{{ config(materialized='incremental') }} select 2 as n, 3 as added");
        project.succeeds("run");
        assertThat(project.rows("from analytics.a order by 1")).containsExactly("1", "2");
    }

    @Test
    void theRefusalsThatProtectHistoryStay() {
        project.write(
                "snapshots/s.sql",
                "{% snapshot s %}{{ config(unique_key='id', strategy='check', check_cols='all') }} select 1 as id, v from (values (1), (2)) as t(v){% endsnapshot %}");

        assertThat(project.fails("snapshot")).contains("snapshots/s.sql", "id=1");
    }

    @Test
    void aModelThatLooksForItsOwnTableIsRebuiltWhole() {
        model(
                "m",
                "{{ config(materialized='incremental') }} select n from range(1, {{ var('last') }} + 1) as r(n) {% if load_relation(this) %} where n > (select max(n) from {{ this }}) {% endif %}");
        project.succeeds("run -Dvar.last=1");
        project.succeeds("run -Dvar.last=2");
        assertThat(project.rows("from analytics.m order by 1")).containsExactly("1", "2");

        project.succeeds("run -Dvar.last=3 -DfullRefresh");
        assertThat(project.rows("from analytics.m order by 1")).containsExactly("1", "2", "3");
    }

    @Test
    void onlyAChangeOfLogicCountsAsModified() {
        project.write(
                "macros/m.sql",
                "{% macro default__factor() %}2{% endmacro %}{% macro factor() %}{{ adapter.dispatch('factor')() }}{% endmacro %}");
        model(
                "timed",
                "select '{{ invocation_id }} {{ run_started_at }} {{ modules.datetime.datetime.now() }} {{ flags.WHICH }}' as seen");
        model("late", "select 1 as a {% if execute %}, {{ factor() }} as b {% endif %}");
        model("by_var", "select 1 as a {% if execute %}, {{ var('list', [1]) | sum }} as b {% endif %}");
        project.succeeds("run");
        assertThat(listed("-Dselect=state:unmodified")).containsExactlyInAnyOrder("timed", "late", "by_var");

        project.write("macros/m.sql", project.read("macros/m.sql").replace("2", "3"));
        assertThat(listed("-Dselect=state:modified -Dvar.list=[2,3]")).containsExactlyInAnyOrder("late", "by_var");
    }

    @Test
    void aMistakeInAMacroNamesItsLineAndItsCaller() {
        project.write(
                "macros/m.sql",
                "{% macro strict(n) %}\n{{ exceptions.raise_compiler_error('too few: ' ~ n) }}\n{% endmacro %}");
        model("m", "select\n\n{{ strict(1) }}");

        assertThat(project.fails("compile")).contains("macros/m.sql:2: too few: 1 (reached from models/m.sql:3)");
    }

    @Test
    void aModelsTemplateCannotWrite() {
        project.sql("create table kept as select 1 as n");
        model("m", "{% do run_query('delete from kept') %} select 1 as n");

        assertThat(project.fails("run")).contains("models/m.sql:1: a template's query cannot write");
        assertThat(project.rows("from kept")).containsExactly("1");
    }

    @Test
    void namedSelectorsPickAndOperationsRunOnlyTheirQueries() {
        project.copySources("dbt/depot");
        assertThat(project.fails("ls")).contains("run the goal deps first");
        project.succeeds("deps");
        assertThat(listed("-Dselector=carrier_report"))
                .containsExactlyInAnyOrder(
                        "landing.scans",
                        "units",
                        "stg_parcels",
                        "heavy",
                        "fct_deliveries",
                        "by_carrier",
                        "counts_each_carrier");
        assertThat(project.fails("ls -Dselector=carier_report")).contains("did you mean 'carrier_report'?");

        project.succeeds("snapshot");
        assertThat(project.succeeds("call -Dmacro=forget -Darg.days=[1,2] -DdryRun"))
                .contains("where day in (1, 2)", "left: 2");
        assertThat(project.succeeds("call -Dmacro=forget -Darg.days=[1,2]")).contains("left: 0");
        assertThat(project.rows("select count(*) from analytics_ops.built")).containsExactly("0");
    }

    @Test
    void aVersionedModelIsReadByItsVersion() {
        model("rate_v1", "select 1 as n");
        model("rate", "select 2 as n");
        project.write("models/rate.yml", "models: [{name: rate, latest_version: 2, versions: [{v: 1}, {v: 2}]}]");
        model("both_rates", "select n from {{ ref('rate', v=1) }} union all select n from {{ ref('rate') }}");
        project.succeeds("run");

        assertThat(project.rows("from analytics.both_rates")).containsExactly("1", "2");
        assertThat(project.relations("analytics")).containsExactly("both_rates", "rate_v1", "rate_v2");
        assertThat(listed("-Dselect=rate")).containsExactly("rate_v1", "rate_v2");
        assertThat(listed("-Dselect=rate.v1"))
                .isEqualTo(listed("-Dselect=version:old"))
                .containsExactly("rate_v1");
        assertThat(listed("-Dselect=models/rate.yml")).containsExactly("rate_v1", "rate_v2");
        assertThat(listed("-Dselect=depot,package:this,version:none")).containsExactly("both_rates");
    }

    @Test
    void aVersionHasItsModelsNameConfigAndColumns() {
        project.write("dbt_project.yml", "name: depot\nprofile: depot\nmodels: {depot: {rate: {+schema: rates}}}");
        project.write(
                "macros/alias.sql",
                "{% macro generate_alias_name(custom, node) %}{{ node.name }}_{{ node.version + 10 }}{% endmacro %}");
        model("rate_v1", "select 1 as n, 2 as added");
        project.write(
                "models/rate.yml",
                "models: [{name: rate, columns: [{name: n, tests: [not_null]}], versions: [{v: 1, columns: [{name: added}]}]}]");
        assertThat(project.succeeds("build")).contains("1 test passed");
        assertThat(project.relations("analytics_rates")).containsExactly("rate_11");
    }

    @Test
    void renderReadsAMicrobatchsInputWhole() {
        model(
                "events",
                "{{ config(event_time='day') }} select date '2024-01-01' + cast(n as int) as day from range(2) as r(n)");
        String config =
                "{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='day', batch_size='day', begin='2024-01-01') }}\n";
        model(
                "m",
                config
                        + "select day, (select count(*) from {{ ref('events').render() }} e) as every, (select count(*) from {{ ref('events') }}) as own from {{ ref('events') }}");
        model(
                "bounded",
                config
                        + "select * from {{ ref('events') }} {% if model.batch %} where day >= '{{ model.batch.event_time_start.date() }}' {% endif %}");
        assertThat(project.fails("run -DasOf=2024-01-02"))
                .contains("models/bounded.sql:2: model.batch is not supported");
        assertThat(project.rows("from analytics.m order by 1")).containsExactly("2024-01-01|2|1", "2024-01-02|2|1");
    }

    @Test
    void anEmptyListOfColumnsToUpdateMeansAll() {
        model(
                "m",
                "{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id', merge_update_columns=[]) }} select 1 as id, {{ var('v') }} as v");
        project.succeeds("run -Dvar.v=1");
        project.succeeds("run -Dvar.v=2");
        assertThat(project.rows("from analytics.m")).containsExactly("1|2");
    }

    @Test
    void aGenericTestReadsItsConfigAndMaySetItsFilter() {
        model("m", "select n from range(5) as r(n)");
        project.write(
                "macros/above.sql",
                "{% test above(model) %}{{ config(where='n < 4') }} select * from {{ model }} where n > {{ config.get('meta').least }}{% endtest %}");
        project.write("models/m.yml", "models: [{name: m, tests: [{above: {config: {meta: {least: 3}}}}]}]");
        assertThat(project.succeeds("build")).contains("1 test passed");
        project.write(
                "models/m.yml", "models: [{name: m, tests: [{above: {config: {where: 'n < 5', meta: {least: 3}}}}]}]");
        assertThat(project.fails("build")).contains("1 test failed");
    }

    @Test
    void snapshotsShareAFileAndMayQuoteOrCastTheirColumns() {
        project.write("snapshots/s.sql", """
      {% snapshot s %}{{ config(unique_key='id', strategy='check', check_cols=['"Net Pay"']) }}
      select 1 as id, {{ var('n') }} as "Net Pay" {% endsnapshot %}
      {% snapshot timed %}{{ config(unique_key='id', strategy='timestamp', updated_at='seen::timestamp') }}
      select 1 as id, date '2024-01-0{{ var("n") }}' as seen {% endsnapshot %}
      """);
        project.succeeds("snapshot -Dvar.n=1");
        project.succeeds("snapshot -Dvar.n=2");
        project.succeeds("compile -Dvar.n=2");
        assertThat(project.rows("select count(*) from analytics.s")).containsExactly("2");
        assertThat(project.rows("select max(dbt_valid_to) from analytics.timed"))
                .containsExactly("2024-01-02 00:00:00");
        assertThat(project.read("./target/warehouse/compiled/snapshots/s/timed.sql"))
                .contains("2024-01-02");
    }

    @Test
    void fixturesAndFreshnessQueriesAreJinja() {
        project.sql(
                "create schema raw; create table raw.t as select n, timestamp '2024-01-01' + to_days(cast(n as int)) as seen from range(9) as r(n)");
        model("m", "select n + 1 as n from {{ source('raw', 't') }}");
        project.write("models/m.yml", """
      sources:
        - name: raw
          config: {loaded_at_field: seen, freshness: {error_after: {count: 1, period: day}}}
          tables: [{name: t, config: {loaded_at_query: "select max(seen) from {{ this }} where n < {{ var('n') }}"}}]
      unit_tests:
        - name: adds_one
          model: m
          given: [{input: "source('raw', 't')", rows: [{n: "{{ var('n') }}"}]}]
          expect: {rows: [{n: "{{ var('n') + 1 }}"}]}
      """);
        assertThat(project.succeeds("build -Dvar.n=3")).contains("1 test passed");
        assertThat(project.fails("freshness -Dvar.n=3 -DasOf=2024-01-09")).contains("newest row is 6d 0h old");
    }

    @Test
    void aProfilesTimeZoneIsThatOfTheSessions() {
        project.forgetConnection();
        project.write(
                "profiles.yml",
                "depot: {target: dev, outputs: {dev: {type: duckdb, path: w.duckdb, settings: {TimeZone: Asia/Tokyo}}}}");
        model("m", "select cast(timestamptz '2024-03-01 20:00:00+00' as date) as day");

        assertThat(project.succeeds("show -Dselect=m")).contains("2024-03-02");
        assertThat(project.succeeds("show -Dselect=m -Dwarehouse.timeZone=UTC")).contains("2024-03-01");
    }
}
