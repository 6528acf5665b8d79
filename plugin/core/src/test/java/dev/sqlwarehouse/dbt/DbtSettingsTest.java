package dev.sqlwarehouse.dbt;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each of dbt's settings that decides rows, place, access or a failure has dbt's effect, or is refused by name. */
class DbtSettingsTest {
    private static final String WARNING_TEST =
            "models: [{name: m, columns: [{name: n, data_tests: [{not_null: {config: {%s}}}]}]}]";

    private TestProject project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
        project.setEnvironment("HOME", folder.toString());
        settings("");
        model("m", "select cast(null as int) as n");
    }

    private void settings(String more) {
        project.write("dbt_project.yml", "name: depot\nprofile: depot\n" + more);
    }

    private void model(String name, String text) {
        project.write("models/" + name + ".sql", text);
    }

    private void profile(String more) {
        project.forgetConnection();
        project.write("profiles.yml", """
                depot:
                  target: prod
                  outputs:
                    prod: {type: duckdb, path: ../../../warehouse.duckdb, schema: "{{ env_var('LAYER', 'live') }}", %s}
                    ci: {type: duckdb, path: ../../../warehouse.duckdb, schema: ci}
                    dev: {type: duckdb, path: ../../../warehouse.duckdb, schema: dev}
                """.formatted(more));
    }

    private List<String> schemasOf(String name) {
        return project.rows(
                "select table_schema from information_schema.tables where table_name = '" + name + "' order by 1");
    }

    private void kit(String settings) {
        project.write("dbt_packages/kit/dbt_project.yml", "name: kit\n" + settings);
    }

    @Test
    void theNearestDotEnvLiesBeneathTheProcessAndItsSecretsAreMasked() {
        profile("");
        project.write("./.env", "LAYER=outer\nDBT_ENV_SECRET_KEY=k3y-from-a-file");
        model("m", "{{ log('key ' ~ env_var('DBT_ENV_SECRET_KEY', ''), info=true) }} select 1 as n");
        assertThat(project.succeeds("run")).contains("key *****");
        project.write(".env", "LAYER=inner");
        project.succeeds("run");
        project.setEnvironment("LAYER", "process");
        project.succeeds("run");
        assertThat(schemasOf("m")).containsExactly("inner", "outer", "process");
    }

    @Test
    void theEnginesVariableBeatsTheOlderOneAndASettingBeatsBoth() {
        model("m", "select '{{ target.name }} {{ env_var('DBT_TARGET') }}' as seen");
        project.setEnvironment("DBT_TARGET", "ci");
        project.write(".env", "DBT_ENGINE_TARGET=dev");
        project.succeeds("run");
        profile("");
        project.succeeds("run");
        project.succeeds("run -Dwarehouse.target=prod");
        assertThat(schemasOf("m")).containsExactly("analytics", "dev", "live");
        assertThat(project.rows("from analytics.m union all from dev.m")).containsOnly("dev dev");
    }

    @Test
    void variablesNameTheProfileAndItsFolder() {
        profile("");
        project.write(
                "./elsewhere/profiles.yml",
                "other: {target: t, outputs: {t: {type: duckdb, path: ../../../warehouse.duckdb, schema: there}}}");
        project.setEnvironment(
                "DBT_ENGINE_PROFILES_DIR", project.file("./elsewhere").toString());
        project.setEnvironment("DBT_ENGINE_PROFILE", "other");
        project.succeeds("run");
        assertThat(schemasOf("m")).containsExactly("there");
    }

    @Test
    void aVariableAsksForAFullRefresh() {
        model("m", "{{ config(materialized='incremental') }} select '{{ flags.FULL_REFRESH }}' as full_refresh");
        project.succeeds("run");
        project.setEnvironment("DBT_FULL_REFRESH", "1");
        project.succeeds("run");
        project.succeeds("run -DfullRefresh=false");
        assertThat(project.rows("from analytics.m")).containsExactlyInAnyOrder("True", "False");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DBT_EMPTY                     | true          | DBT_EMPTY: empty='true' is not supported
            DBT_ENGINE_SAMPLE             | 3 days        | DBT_ENGINE_SAMPLE: sample='3 days' is not supported
            DBT_ENGINE_TARGT              | dev           | did you mean 'DBT_ENGINE_TARGET'?
            DBT_PROJECT_DIR               | other         | DBT_PROJECT_DIR: dbt would run the project in
            DBT_INDIRECT_SELECTION        | careful       | 'careful' is not a valid indirect_selection
            DBT_WARN_ERROR                | perhaps       | DBT_WARN_ERROR: 'perhaps' is not a valid warn_error
            DBT_RESOURCE_TYPES            | models        | resource_types='models' is not supported
            DBT_WARN_ERROR_OPTIONS        | {error: [UnversionedBreakingChange]} | UnversionedBreakingChange, which is not checked
            """)
    void aVariableThatCannotBeFollowedIsRefused(String name, String value, String refusal) {
        model("other", "select 1 as n");
        project.write("tests/both.sql", "select * from {{ ref('m') }}, {{ ref('other') }} where false");
        project.setEnvironment(name, value);
        assertThat(project.fails("build -Dselect=m")).contains(refusal);
        assertThat(schemasOf("m")).isEmpty();
    }

    @Test
    void harmlessFlagsAndTheUsersOwnVariablesAndKeysStopNothing() {
        settings(
                "flags: {use_colors: false, indirect_selection: cautious, require_generic_test_arguments_property: true}");
        profile("extensions: [parquet], attach: [], retries: {connect_attempts: 2}");
        project.setEnvironment("DBT_ENGINE_LOG_LEVEL", "debug");
        project.setEnvironment("DBT_USER", "ann");
        project.setEnvironment("DBT_EMPTY", "");
        model("m", "{{ config(owner='ann', on_table_exists='skip', merge_clauses={'a': 1}) }} select 1 as n");
        project.write("macros/m.sql", """
                {% macro snowflake__create_view_as(relation, sql) %}{% endmacro %}
                {% macro get_merge_sql() %}{% endmacro %}
                {# {% materialization view, default %} #}
                {% materialization view, adapter='snowflake' %}{% endmaterialization %}""");
        model("other", "select 1 as n");
        project.write("models/m.yml", WARNING_TEST.formatted(""));
        assertThat(project.succeeds("build -Dselect=m")).contains("1 built", "1 test passed");
    }

    @Test
    void variablesDeferToAnotherWarehouse() {
        model("m", "select '{{ target.schema }}' as n");
        model("reader", "select * from {{ ref('m') }}");
        project.succeeds("run -Dwarehouse.schema=live");
        project.write("prod/manifest.json", project.read("./target/warehouse/manifest.json"));
        project.write(".env", "DBT_DEFER=true\nDBT_ENGINE_STATE=prod\n");
        project.succeeds("run -Dselect=reader");
        assertThat(project.rows("from analytics.reader")).containsExactly("live");
        project.setEnvironment("DBT_FAVOR_STATE", "true");
        assertThat(project.fails("run -Dselect=reader"))
                .contains("DBT_FAVOR_STATE: favor_state='true' is not supported");
    }

    @Test
    void variablesBoundAMicrobatchAndItsPredicatesAreRefused() {
        model(
                "m",
                "{{ config(event_time='day') }} select date '2024-01-01' + cast(n as int) as day from range(5) as r(n)");
        String text =
                "{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='day', batch_size='day', begin='2024-01-01', %s) }} select * from {{ ref('m') }}";
        model("days", text.formatted(""));
        project.write(".env", "DBT_EVENT_TIME_START=2024-01-02\nDBT_EVENT_TIME_END=2024-01-03");
        project.succeeds("run");
        assertThat(project.rows("from analytics.days")).containsExactly("2024-01-02");
        model("days", text.formatted("incremental_predicates=['false']"));
        assertThat(project.fails("run"))
                .contains("incremental_predicates is not supported with the strategy microbatch");
    }

    @Test
    void aFlagStopsTheRunAtItsFirstFailure() {
        settings("flags: {fail_fast: true}");
        model("m", "select nonsense");
        model("n", "select nonsense");
        assertThat(project.fails("run -Dwarehouse.threads=1")).contains("1 error, 1 skipped");
    }

    @Test
    void whatAFlagTurnsOnAndIsAbsentIsRefused() {
        project.write("tests/t.sql", "{{ config(sql_header='set threads = 1') }} select 1 as n where false");

        project.succeeds("build");
        settings("flags: {require_sql_header_in_test_configs: true}");
        assertThat(project.fails("test")).contains("tests/t.sql:1: sql_header is not supported in a test");
    }

    @Test
    void aProjectsOwnFreshnessMacroStopsOnlyThatGoal() {
        project.write("macros/own.sql", "{% macro collect_freshness(source, field, filter) %}{% endmacro %}");
        project.succeeds("build");
        assertThat(project.fails("freshness")).contains("macros/own.sql:1: the macro collect_freshness replaces");
    }

    @Test
    void aSlipInAFlagOrAProjectsKeyIsRefused() {
        settings("flags: {warn-error: true}");
        assertThat(project.fails("run")).contains("dbt_project.yml:3", "did you mean 'warn_error'?");
        settings("on_run_end: [select 1]");
        assertThat(project.fails("run")).contains("dbt_project.yml:3", "did you mean 'on-run-end'?");
    }

    @Test
    void variablesLeaveOutTypesOfNodeAndStoreFailures() {
        project.write("models/m.yml", WARNING_TEST.formatted("severity: error"));
        project.setEnvironment("DBT_EXCLUDE_RESOURCE_TYPES", "test unit_test");
        project.succeeds("build");
        project.setEnvironment("DBT_EXCLUDE_RESOURCE_TYPES", "");
        project.setEnvironment("DBT_ENGINE_STORE_FAILURES", "true");
        project.fails("test");
        assertThat(project.rows("from analytics_dbt_test__audit.not_null_m_n")).containsExactly("NULL");
    }

    @Test
    void theVarsFileReachesTheProjectsFileAndNoVarReachesAPackages() {
        settings("models: {depot: {+schema: \"{{ var('area', 'open') }}\"}}");
        kit("models: {kit: {+schema: \"{{ var('area', 'own') }}\"}}");
        project.write("dbt_packages/kit/models/k.sql", "select '{{ var('area') }}' as area");
        project.write("vars.yml", "vars: {area: closed}");
        project.succeeds("run");
        project.succeeds("run -Dvar.area=given");
        assertThat(schemasOf("m")).containsExactly("analytics_closed", "analytics_given");
        assertThat(project.rows("from analytics_own.k")).containsExactly("given");
        settings("vars: {area: open}");
        assertThat(project.fails("run")).contains("dbt_project.yml:3: vars are set both here and in vars.yml");
    }

    @Test
    void olderKeysAndANullHaveDbtsMeaning() {
        settings("source-paths: [sql]\nmodels: {+schema: outer, depot: {schema: outer, inner: {schema: null}}}");
        project.write("sql/inner/n.sql", "select 1 as n");
        project.succeeds("run");
        assertThat(schemasOf("n")).containsExactly("analytics");
    }

    @ParameterizedTest
    @ValueSource(strings = {"severity: warn", "severity: error, error_if: '>10'"})
    void underWarnErrorAWarningTestHoldsBackItsRowsAndIsNotModified(String config) {
        project.write("models/m.yml", WARNING_TEST.formatted(config));
        model("m", "{{ config(materialized='table') }} select {{ var('n', 'null') }}::int as n");
        project.succeeds("build -Dvar.n=1");
        settings("flags: {warn_error: true}");
        assertThat(project.succeeds("ls -Dvar.n=1 -Dselect=state:modified")).doesNotContain("not_null_m_n");
        assertThat(project.fails("build")).contains("not_null_m_n", "1 test failed");
        assertThat(project.rows("from analytics.m")).containsExactly("1");
        project.setEnvironment("DBT_WARN_ERROR", "false");
        assertThat(project.succeeds("build")).contains("1 test warned");
    }

    @Test
    void warnErrorOptionsPickAmongTheWarnings() {
        project.write("models/m.yml", WARNING_TEST.formatted("severity: warn"));
        model("noisy", "{{ exceptions.warn('mind the gap') }} select 1 as n");
        settings("flags: {warn_error_options: {error: all, warn: [LogTestResult], silence: [JinjaLogWarning]}}");
        assertThat(project.succeeds("build")).contains("1 test warned").doesNotContain("mind the gap");
        project.setEnvironment("DBT_WARN_ERROR_OPTIONS", "{\"include\": [\"JinjaLogWarning\", \"Deprecations\"]}");
        assertThat(project.fails("build")).contains("models/noisy.sql:1: mind the gap");
    }

    @Test
    void warnErrorCoversTheOtherWarningsAndMayStandInOlderPlaces() {
        profile("");
        project.sql("create schema raw; create table raw.t as select timestamp '2024-01-01' as seen");
        project.write(
                "models/s.yml",
                "sources: [{name: raw, tables: [{name: t, config: {loaded_at_field: seen, freshness: {warn_after: {count: 1, period: day}}}}]}]");
        project.succeeds("freshness");
        project.write("./.dbt/user_settings.yml", "flags: {warn_error: true}");
        assertThat(project.fails("freshness")).contains("raw.t is stale");
        project.delete("./.dbt/user_settings.yml");
        project.write("profiles.yml", project.read("profiles.yml") + "config: {warn_error: true}");
        assertThat(project.fails("snapshot")).contains("nothing for warehouse:snapshot to do");
        settings("models: {depot: {marst: {+schema: closed}}}");
        project.write("models/m.yml", "models: [{name: gone}, {name: m, deprecation_date: 2020-01-01}]");
        assertThat(project.fails("run"))
                .contains(
                        "models.depot.marst applies to no node",
                        "there is no model named 'gone'",
                        "'m' is past its deprecation_date");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            merge_clauses                | {'when_matched': [{'action': 'do_nothing'}]}
            merge_update_condition       | 'false'
            merge_insert_condition       | 'false'
            merge_on_using_columns       | ['n']
            merge_update_set_expressions | {'n': 'n + 1'}
            on_error                     | 'continue'
            catalog_name                 | 'lake'
            database                     | 'other'
            """)
    void aConfigKeyThatCannotBeFollowedFailsItsNodeAndKeepsItsRows(String key, String value) {
        String text =
                "{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id', %s) }} select 1 as id, %d as n";
        model("merged", text.formatted("", 1));
        project.succeeds("run");
        model("merged", text.formatted(key + "=" + value, 2));
        assertThat(project.fails("run")).contains("models/merged.sql:1", key, "1 built, 1 error");
        assertThat(project.rows("from analytics.merged")).containsExactly("1|1");
    }

    @Test
    void aFreeMarkerModelIsRefusedToo() {
        settings("models: {depot: {free: {+database: other}}}");
        project.write("models/free.sql.ftl", "select 1 as n");
        assertThat(project.fails("run")).contains("dbt_project.yml:3", "only in the connection's database");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            macro duckdb__create_schema(relation)    | history, m, merged, rates
        macro get_merge_unique_key_match()       | merged
        macro snapshot_merge_sql()               | history
        macro duckdb__load_csv_rows()            | rates
        materialization seed, default            | rates
        """)
    void aReplacementOfDbtsOwnMacroFailsTheNodesThatWouldCallIt(String definition, String failed) {
        model(
                "merged",
                "{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id') }} select 1 as id");
        project.write(
                "snapshots/s.sql",
                "{% snapshot history %}{{ config(unique_key='id', strategy='check', check_cols='all') }} select 1 as id {% endsnapshot %}");
        project.write("seeds/rates.csv", "n\n1\n");
        project.write("tests/none_lost.sql", "select 1 as n where false");
        project.write("models/m.yml", "models: [{name: m, columns: [{name: n, data_tests: [unique]}]}]");
        project.write(
                "macros/own.sql",
                "\n{% " + definition + " %}{% end" + definition.split(" ", -1)[0] + " %}");

        String output = project.fails("build");

        assertThat(output).contains("macros/own.sql:2");
        assertThat(output.substring(output.indexOf("Failed: ") + "Failed: ".length())
                        .split(", ", -1))
                .containsExactlyInAnyOrder(failed.split(", ", -1));
    }

    @Test
    void theMacroThatNamesTheDatabaseDecides() {
        model("m", "{{ config(database='production') }} select 1 as n");
        model("moved", "select 1 as n");
        project.write(
                "macros/place.sql",
                "{% macro generate_database_name(custom, node) %}{{ target.database if custom else 'vault' }}{% endmacro %}");
        assertThat(project.fails("run")).contains("macros/place.sql:1", "not vault", "Failed: moved");
        assertThat(schemasOf("m")).containsExactly("analytics");
    }

    @Test
    void aSourceThatAPluginFillsIsNotReadFromATableOfItsName() {
        project.sql("create schema raw; create table raw.t as select 1 as n");
        project.write("models/s.yml", "sources: [{name: raw, tables: [{name: t, config: {meta: {plugin: excel}}}]}]");
        model("reader", "select * from {{ source('raw', 't') }}");
        assertThat(project.fails("run"))
                .contains("models/s.yml:1", "of the source raw.t is not supported", "1 built, 1 error");
    }

    @Test
    void aPythonFunctionAndAVersionsPointerFailByName() {
        project.write("functions/twice.py", "def main(n): return n * 2");
        model("rate_v1", "select 1 as n");
        project.write(
                "models/rate.yml",
                "models: [{name: rate, config: {latest_version_pointer: {enabled: true}}, versions: [{v: 1}]}]");
        assertThat(project.fails("build"))
                .contains(
                        "functions/twice.py: a Python function is not supported",
                        "latest_version_pointer is not supported",
                        "1 built, 2 errors");
    }

    @Test
    void aPackagesRefFindsTheProjectsModelFirstUnlessAFlagSaysOtherwise() {
        kit("models: {kit: {+schema: kit}}");
        project.write("dbt_packages/kit/models/m.sql", "select 2 as n");
        project.write("dbt_packages/kit/models/reader.sql", "select * from {{ ref('m') }}");
        project.succeeds("run");
        assertThat(project.rows("from analytics_kit.reader")).containsExactly("NULL");
        settings("flags: {require_ref_searches_node_package_before_root: true}");
        project.succeeds("run");
        assertThat(project.rows("from analytics_kit.reader")).containsExactly("2");
    }

    @Test
    void onlyItsGroupReadsAPrivateModelAndOnlyItsPackageARestrictedOne() {
        project.write("models/m.yml", "models: [{name: m, access: private, config: {group: pay}}]");
        model("insider", "{{ config(group='pay') }} select * from {{ ref('m') }}");
        project.succeeds("compile");
        kit("restrict-access: true");
        project.write("dbt_packages/kit/models/k.sql", "select 2 as n");
        model("outsider", "select * from {{ ref('m') }}, {{ ref('k') }}");
        assertThat(project.fails("run"))
                .contains("models/outsider.sql: the model 'm' is private", "the model 'k' is protected");
    }

    @Test
    void theAdaptersFlagsChangeItsMacrosAndSeeds() {
        settings(
                "flags: {duckdb_float_as_double: true, enable_truthy_nulls_equals_macro: true}\nseeds: {+column_types: {price: float}}");
        project.write("seeds/prices.csv", "price\n19.99\n");
        model(
                "m",
                "select cast(price as {{ dbt.type_float() }}) as price, {{ dbt.equals('null', 'null') }} as same from {{ ref('prices') }}");
        project.succeeds("build");
        assertThat(project.rows("select price::double::varchar, same from analytics.m"))
                .containsExactly("19.99|true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            attach: [{path: o.duckdb, alais: o}]   | did you mean 'alias'?
            secrets: [{type: s3, secret: hunter2}] | the key 'secrets' in the profile is not supported
            is_ducklake: true                      | is not a valid is_ducklake
            shema: mine                            | did you mean 'schema'?
            database: other                        | 'other' is not a valid database
            settings: {s3_secret: 'hunter2;a=b'}   | the setting 's3_secret' has a ';'
            """)
    void aProfilesKeyThatCannotBeFollowedIsRefused(String key, String refusal) {
        profile(key);
        assertThat(project.fails("run")).contains("profiles.yml:4", refusal).doesNotContain("hunter2");
    }

    @Test
    void aProfileMaySayThatItIsNoDuckLake() {
        profile("is_ducklake: false");
        project.succeeds("run");
    }

    @Test
    void aProfilesSettingsHoldInEverySession() {
        profile(
                "threads: 2, config_options: {memory_limit: 1GB}, settings: {integer_division: true, enable_progress_bar: false}");
        model("m", "{{ config(materialized='table') }} select 7 / 2 as n");
        project.succeeds("run");
        assertThat(project.rows("from live.m")).containsExactly("3");
        profile("settings: {search_path: raw}");
        assertThat(project.fails("run")).contains("search_path");
    }

    @Test
    void aDatabaseInMemoryLeavesNoFileAndReadsAnAttachedOne() {
        project.sql("create table main.t as select 7 as n");
        project.closeBetweenGoals();
        project.forgetConnection();
        project.write(
                "profiles.yml",
                "depot: {target: t, outputs: {t: {type: duckdb, extensions: [httpfs], attach: [{path: ../../../warehouse.duckdb, alias: app, read_only: true}]}}}");
        project.write("models/s.yml", "sources: [{name: main, database: app, tables: [{name: t}]}]");
        model("m", "{{ config(materialized='table') }} select * from {{ source('main', 't') }}");
        model(
                "seen",
                "{{ log(this.database ~ run_query('from ' ~ ref('m'))[0][0], info=true) if execute else ref('m') and '' }} select 1 as n");
        assertThat(project.succeeds("run")).contains("memory7");
        assertThat(project.folder().toFile().list()).containsExactlyInAnyOrder("src", "target", "warehouse.duckdb");
    }

    @Test
    void anExtensionThatDuckDbWouldNotLoadByItselfIsInstalled() {
        profile("extensions: [{name: maps, repo: '" + project.file("./no_extensions") + "'}]");
        assertThat(project.fails("run")).contains("no_extensions", "maps");
    }

    @ParameterizedTest
    @CsvSource({"eager, both child own", "buildable, child own", "cautious, own", "empty, ''"})
    void indirectSelectionDecidesWhichTestsComeAlong(String mode, String tests) {
        model("parent", "select 1 as n");
        model("other", "select 1 as n");
        model("m", "select * from {{ ref('parent') }}");
        project.write("tests/own.sql", "from {{ ref('m') }}");
        project.write("tests/child.sql", "from {{ ref('m') }}, {{ ref('parent') }}");
        project.write("tests/both.sql", "from {{ ref('m') }}, {{ ref('other') }}");
        project.setEnvironment("DBT_INDIRECT_SELECTION", mode);
        assertThat(project.succeeds("ls -Dselect=m -Doutput=name")
                        .lines()
                        .filter(name -> !name.equals("m"))
                        .sorted()
                        .collect(joining(" ")))
                .isEqualTo(tests);
    }
}
