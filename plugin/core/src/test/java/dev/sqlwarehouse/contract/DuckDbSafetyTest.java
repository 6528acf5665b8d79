package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.compile.config.NodeConfigReader;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.manifest.config.Cadence;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.testing.TestEngine;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Safe defaults that turn on DuckDB's own SQL, or on no engine's. */
class DuckDbSafetyTest extends ProjectTest {
    DuckDbSafetyTest() {
        super(TestEngine.DUCKDB);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "with j as (select * from T a join U b on a.k = b.t_k) select count(*) as n from (select distinct * exclude (id) from j)",
                "select id, id_1 from (select * from T a join U b on a.k = b.t_k)",
                "select * exclude (id) from T a join U b on a.k = b.t_k",
                "select * replace (0 as id) from (select a.id, b.id from T a join U b on a.k = b.t_k)",
                "select current_date as d from (select k as \"current_date\" from T)"
            })
    void aDynamicTableEqualsItsQueryWhereNamesRepeat(String query) {
        sql(
                "create table raw.t as select 1 as id, 1 as k; create table raw.u as select * from (values (7, 1), (8, 1)) v(id, t_k)");
        model("m", DYNAMIC, query.replace(" T", " ${source('raw', 't')}").replace(" U", " ${source('raw', 'u')}"));

        succeeds("run");

        assertRows(
                "select * from analytics.m",
                project()
                        .rows(query.replace(" T", " raw.t").replace(" U", " raw.u"))
                        .toArray(String[]::new));
    }

    @Test
    void aColumnNamedLikeAHiddenOneIsPlainAndAUnionsMemberCounts() {
        source("xmin int, rowid int, v union(i int, s varchar)", "(1, 2, union_value(i := 1))");
        model(
                "m",
                DYNAMIC,
                "select rowid - xmin as width, cast(union_tag(v) as varchar) as tag from ${source('raw', 't')}");
        succeeds("run");
        assertThat(succeeds("run")).contains("unchanged");
        sql("update raw.t set v = union_value(s := '1')");

        succeeds("run");

        assertRows("select * from analytics.m", "1|s");
    }

    @Test
    void aJoinsFilterNeverGoesBeneathALimit() {
        model("m", TABLE, "select current_setting('disabled_optimizers') as disabled");
        succeeds("run");

        assertRows("select disabled from analytics.m", "join_filter_pushdown");
    }

    @Test
    void anExportHookHandsOnNoRowsThatFailTheirTests() {
        Path file = project().folder().resolve("out.csv");
        source("id int", "(1)");
        model("m", TABLE + " post_hook=\"copy ${this} to '" + file + "'\"", FROM_T);
        project().write("models/m.yml", "models: [{name: m, columns: [{name: id, data_tests: [unique]}]}]");
        succeeds("build");
        sql("insert into raw.t values (1)");

        fails("build");

        assertThat(file).hasContent("id\n1\n");
    }

    @Test
    void anEditOfOnRunStartReachesJustTheNodesThatRelyOnIt() {
        source("x int", "(1)");
        String hooks =
                "on-run-start: ['create or replace macro rate() as %s', 'create or replace macro vat(x) as x * rate()', 'create schema if not exists audit_%1$s']";
        project().write("warehouse.yml", hooks.formatted(2));
        model("gross", TABLE, "select vat(x) as v from ${source('raw', 't')}");
        model(
                "kept",
                "materialized='incremental' on_logic_change='rebuild'",
                "select v from ${ref('gross')} <#if is_incremental()> where false </#if>");
        model("net", TABLE, FROM_T);
        succeeds("run");
        model("fresh", TABLE, "select vat(5) as v");
        succeeds("run" + IN_SANDBOX);

        project().write("warehouse.yml", hooks.formatted(3));

        assertThat(succeeds("ls -Dselect=state:modified -Dformat=csv"))
                .contains("gross,")
                .doesNotContain("net,");
        assertThat(fails("run" + IN_SANDBOX)).contains("neither run nor left out: create or replace macro rate()");
        succeeds("run");
        assertRows("select v from analytics.kept", "3");
    }

    @Test
    void testsRunJustBeforeTheStatementThatExports() {
        Path file = project().folder().resolve("out.csv");
        source("id int", "(1), (null)");
        model(
                "m",
                TABLE + " post_hook=\"update ${this} set id = abs(coalesce(id, 2)); copy ${this} to '" + file + "'\"",
                FROM_T);
        project().write("models/m.yml", "models: [{name: m, columns: [{name: id, data_tests: [unique, not_null]}]}]");
        succeeds("build");
        sql("insert into raw.t values (-1)");

        fails("build");

        assertThat(file).hasContent("id\n1\n2\n");
    }

    @Test
    void aMacroOfOnRunStartHandsOnWhatItReadsAndAVariableBearsOnlyOnItsReaders() {
        project()
                .write(
                        "warehouse.yml",
                        "on-run-start: [\"create temp macro rate() as (select max(r) from ${ref('z_rates')})\", \"set variable key = ${var('key', 1)}\"]");
        sql("create schema analytics; create table analytics.z_rates (r int)");
        model("z_rates", TABLE, "select ${var('rate', 2)} as r");
        model("m", "materialized='incremental' on_logic_change='rebuild'", "select rate() as r");
        succeeds("run");
        succeeds("run -Dvar.key=2");
        assertRows("select r from analytics.m", "2", "2");

        assertThat(succeeds("plan -Dvar.rate=3")).contains("reaches m");
        succeeds("run -Dvar.rate=3");
        assertRows("select r from analytics.m", "3");
    }

    @Test
    void aShortSecretThatNoTemplateReadsLeavesDataAlone() {
        project().setEnvironment("DB_PASSWORD", "test");
        project().setEnvironment("LAKE_URL", "s3://KEY:wJal/K7M@bucket/k");
        model("m", "", "select 'contest' as a, '${env_var('LAKE_URL')}' as b");
        assertThat(succeeds("show -Dselect=m -Dformat=csv")).contains("contest,s3://KEY:*****@bucket/k");

        model("m", "", "select '${env_var('DB_PASSWORD')}' as a");
        assertThat(succeeds("show -Dselect=m -Dformat=csv")).contains("a\n*****\n");
    }

    @Test
    void aSnapshotOnALocalClockSeesAChangeInTheHourThatComesTwice() {
        snapshot("unique_key='id' strategy='timestamp' updated_at='changed' time_zone='America/New_York'");
        source("id int, v int, changed timestamptz", "(1, 1, '2024-11-03 05:45:00+00')");
        succeeds("snapshot -DasOf=2024-11-03T05:50");
        source("id int, v int, changed timestamptz", "(1, 2, '2024-11-03 06:15:00+00')");

        assertThat(succeeds("snapshot -DasOf=2024-11-03T08:00")).contains("1 changed");
    }

    @Test
    void whatOnRunStartSetsHoldsForEveryNode() {
        project()
                .write(
                        "warehouse.yml",
                        "on-run-start: [\"set time zone 'Asia/Tokyo'\", 'create temp macro answer() as 42']");
        IntStream.range(0, 6)
                .forEach(index -> model(
                        "m" + index,
                        TABLE + (index % 2 == 0 ? " pre_hook='set variable v = 1'" : ""),
                        "select current_setting('TimeZone') as zone, answer() as n"));

        succeeds("run");

        IntStream.range(0, 6).forEach(index -> assertRows("select * from analytics.m" + index, "Asia/Tokyo|42"));
    }

    @Test
    void aMacroThatIsLookedUpByAComputedNameIsPartOfTheLogic() {
        project().write("macros/fees.ftl", "<#function eu_fee><#return 10></#function>");
        model(
                "m",
                TABLE,
                "select <#list query(\"select 'eu' as area\") as row>${.vars[row.area + '_fee']()} +</#list> 0 as n");
        succeeds("run");
        project().write("macros/fees.ftl", "<#function eu_fee><#return 20></#function>");

        succeeds("run" + IN_SANDBOX);

        assertRows("select n from pr.m", "20");
    }

    @Test
    void aSnapshotThatDbtWroteGoesOnInDbtsZone() {
        project().write("dbt_project.yml", "{name: shop, profile: shop}");
        project()
                .write(
                        "profiles.yml",
                        "shop: {target: a, outputs: {a: {type: duckdb, path: '%s', schema: analytics, settings: {TimeZone: Asia/Tokyo}}}}"
                                .formatted(project().folder().resolve("warehouse.duckdb")));
        project()
                .write(
                        "snapshots/s.sql",
                        "{% snapshot s %}{{ config(unique_key='id', strategy='check', check_cols='all') }} select * from raw.t {% endsnapshot %}");
        source("id int, v int", "(1, 2)");
        sql("""
            create schema analytics;
            create table analytics.s as select 1 as id, 1 as v, 'by dbt' as dbt_scd_id, timestamp '2024-03-01 09:00' as dbt_updated_at,
                timestamp '2024-03-01 09:00' as dbt_valid_from, cast(null as timestamp) as dbt_valid_to""");
        project().forgetConnection();
        succeeds("snapshot -DasOf=2024-03-01T01:00");
        sql("update raw.t set v = 3");

        succeeds("snapshot -DasOf=2024-03-01T02:00 -Dwarehouse.timeZone=UTC");

        assertRows(
                "select v, dbt_valid_from from analytics.s",
                "1|2024-03-01 09:00:00",
                "2|2024-03-01 10:00:00",
                "3|2024-03-01 11:00:00");
    }

    @Test
    void secretsAreMaskedByTheirNameInAUrlAndWhenFolded() {
        project().setEnvironment("CRM_PASSWORD", "Correct Horse");
        project().setEnvironment("CRM_URL", "postgresql://app:battery-staple@crm.example.com/db");
        project().setEnvironment("USE_TOKEN", "true");
        model(
                "m",
                "",
                "select lower('${env_var('CRM_PASSWORD')}') as a, '${env_var('CRM_URL')}' as b, 'https://me:typed-in@example.com/x' as c, true as d");

        assertThat(succeeds("show -Dselect=m"))
                .doesNotContain("horse", "battery", "typed-in")
                .contains("crm.example.com", "true");
    }

    @Test
    void cronCountsInTheRunsZoneAcrossAChangeOfTheClocks() {
        Cadence cadence = NodeConfigReader.read(Mapping.empty(Location.NONE)
                        .with("refresh_interval", Value.Scalar.ofText(Location.NONE, "30 2 * * *")))
                .cadence()
                .orElseThrow();
        ZoneId berlin = ZoneId.of("Europe/Berlin");

        assertThat(cadence.nextAfter(Instant.parse("2024-03-30T01:30:00Z"), berlin))
                .isEqualTo("2024-03-31T01:30:00Z");
        assertThat(cadence.nextAfter(Instant.parse("2024-10-27T00:30:00Z"), berlin))
                .isEqualTo("2024-10-28T01:30:00Z");
        assertThat(cadence.nextAfter(Instant.parse("2024-10-27T01:10:00Z"), berlin))
                .isEqualTo("2024-10-28T01:30:00Z");
    }

    @Test
    void aLoginWithoutAUrlBuildsNothingInTheDefaultFile() {
        project().forgetConnection();
        model("m", "", "select 1 as n");

        assertThat(fails("run -Dwarehouse.user=builder")).contains("a login is given but no URL");
        assertThat(project().relations("analytics")).isEmpty();
        succeeds("compile -Dwarehouse.user=builder");
    }

    @Test
    void aVariableThatIsNotSetIsItsLinesOnlyMistake() {
        project()
                .write(
                        "pipes.yml",
                        "pipes: [{name: p, into: raw.t, database: {url: \"${env_var('APP_URL')}\", table: t}}]");

        assertThat(fails("ls")).contains("APP_URL is not set").doesNotContain("not a JDBC URL");
    }
}
