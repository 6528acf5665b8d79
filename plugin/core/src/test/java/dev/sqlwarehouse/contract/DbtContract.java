package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A dbt project, unedited. The expected rows are those that dbt Core 1.12 builds from it on DuckDB and PostgreSQL. */
interface DbtContract extends OnEngine {
    private void depot() {
        project().delete("models/sources.yml");
        project().copySources("dbt/depot");
        succeeds("deps");
    }

    @Test
    default void dbtProjectBuildsTheTablesThatDbtDoes() {
        depot();
        succeeds("build -Dexclude=path:transform/facts");
        assertThat(succeeds("build -Dexclude=path:transform/facts -Dvar.day=2"))
                .contains("7 built, 6 tests passed, 1 test warned");

        assertRows(
                "select id, carrier, weight, postcode, is_heavy from marts.deliveries",
                "1|Post|1.500000|01067|false",
                "2|Swift|12.500000|80331|true",
                "3|Post|0.000000|20095|NULL");
        assertRows("select post, swift, parcels from marts.by_carrier", "2|1|3");
        assertRows("select * from analytics.units", "kg|10|scales");
        assertRows(
                "select id, weight, dbt_valid_to from history.weight_history",
                "1|1.500000|NULL",
                "2|12.000000|2024-03-02 07:00:00",
                "2|12.500000|NULL",
                "3|NULL|NULL");
        assertRows("select id from analytics_history.carrier_history where dbt_valid_to is null", "2", "3");
        assertRows(
                "select * from analytics_ops.built where day = 2",
                "2|carrier_history|success",
                "2|weight_history|success");
        assertRows(
                "select id from analytics_dbt_test__audit.scales_at_most_fct_deliveries_weight___var_limit_10_", "2");
    }

    @Test
    default void dbtMacrosGiveWhatDbtsDo() {
        depot();
        succeeds("run -Dselect=\"functions seed_columns\"");

        assertRows(
                "select * from analytics.functions",
                "array|6",
                "bool|true",
                "bool_or|true",
                "concat|ab",
                "date|2024-02-09",
                "date_spine|4",
                "date_trunc|2024-04-01",
                "dateadd|2024-02-29",
                "datediff day|99",
                "datediff hour|2353",
                "datediff millisecond|8467202750",
                "datediff minute|141121",
                "datediff month|4",
                "datediff quarter|2",
                "datediff second|8467203",
                "datediff week|15",
                "datediff year|1",
                "hash|c20ad4d76fe97759aa27a0c99bff6710",
                "last_day|2024-06-30",
                "length|3",
                "listagg|c+b",
                "position|3",
                "quotes|it's",
                "replace|cbc",
                "right|bc",
                "safe_cast|7",
                "split_part|bc",
                "week back|-2");
        assertThat(project().rows("select data_type from analytics.seed_columns where place > 1 order by place"))
                .isEqualTo(
                        switch (engine()) {
                            case DUCKDB ->
                                List.of(
                                        "INTEGER",
                                        "character varying(256)",
                                        "INTEGER",
                                        "character varying(256)",
                                        "BOOLEAN",
                                        "DATE",
                                        "TIMESTAMP",
                                        "DOUBLE");
                            case POSTGRES ->
                                List.of(
                                        "integer",
                                        "text",
                                        "integer",
                                        "character varying(5)",
                                        "boolean",
                                        "date",
                                        "timestamp without time zone",
                                        "double precision");
                            case TRINO ->
                                List.of(
                                        "integer",
                                        "varchar",
                                        "integer",
                                        "varchar",
                                        "boolean",
                                        "date",
                                        "timestamp(6)",
                                        "double");
                        });
        assertRows("select name from analytics.seed_columns where is_number", "day", "id", "grams", "price");
    }

    @Test
    @Variant
    default void dbtContractOrdersColumnsAndAHookSetsTheTimeZone() {
        project().write("dbt_project.yml", """
      name: depot
      profile: depot
      models:
        +materialized: table
        +pre_hook: set time zone 'Asia/Tokyo'
      """);
        project()
                .write(
                        "models/m.sql",
                        "select cast(cast('2024-01-01 20:00:00 UTC' as timestamp with time zone) as date) as day, 1 as id");
        project()
                .write(
                        "models/m.yml",
                        "models: [{name: m, config: {contract: {enforced: true}}, columns: [{name: id, data_type: int}, {name: day, data_type: date}]}]");
        assertThat(succeeds("run")).doesNotContain("sessions run in UTC");
        // Trino's instants keep their own zone.
        assertRows("select * from analytics.m", engine() == TestEngine.TRINO ? "1|2024-01-01" : "1|2024-01-02");
    }

    @Test
    @Variant
    default void dbtTemplatesSeeTheGraphAndTheWarehouse() {
        depot();
        succeeds("run -Dselect=context");

        assertRows(
                "select * from analytics.context",
                "absent|None",
                "dates|2024-03-01",
                "json|{\"b\": [1, null]} True k:/- 1/",
                "node|One row for each parcel, as it was last scanned. incremental {owner: logistics} [depot] deliveries",
                "others|[1] [(1, 2)] 0cc175 False depot",
                "parents|model.depot.heavy model.depot.stg_parcels",
                "re|a<12>b<3> ab",
                "relation|\"marts\".\"deliveries\" deliveries table",
                "row|2 1.50 True None",
                "sources|parcels",
                "this|analytics.context model.depot.context depot.facts.context facts/context.sql",
                "zone|2024-01-01T00:00:00+00:00");
    }
}
