package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.Application;
import dev.sqlwarehouse.testing.Server;
import dev.sqlwarehouse.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An export holds a node's published rows, whole and with exact values. */
interface ExportContract extends OnEngine {
    String AWKWARD_ROW = """
            select cast(1 as bigint) as id, cast('1234567890123456.7891' as decimal(20, 4)) as amount, cast('=1+1' as varchar) as note,
                date '2024-02-29' as day, cast('2024-01-01 08:00:00.123456' as timestamp(6)) as seen, cast(null as boolean) as paid""";

    /** Runs a query on a DuckDB of its own, with {@code %s} for the project's folder. */
    default List<String> exported(String query) {
        return new Application(project(), new Server("jdbc:duckdb:", "", ""))
                .rows(query.formatted(project().folder()));
    }

    @Test
    default void anExportHasExactTypesAndAMissingOneIsWrittenAgain() {
        model("m", TABLE + " export={'path': 'out/m.parquet'}", AWKWARD_ROW);
        model("v", "export={'path': 'out/v.csv'}", "select * from ${ref('m')}");

        assertThat(succeeds("run")).contains("exported 1 row to out/m.parquet");

        assertThat(exported("select cast(columns(*) as varchar) from '%s/out/m.parquet'"))
                .containsExactly("1|1234567890123456.7891|=1+1|2024-02-29|2024-01-01 08:00:00.123456|NULL");
        assertThat(exported("select column_type from (describe from '%s/out/m.parquet')"))
                .containsExactly("BIGINT", "DECIMAL(20,4)", "VARCHAR", "DATE", "TIMESTAMP", "BOOLEAN");
        assertThat(project().read("./out/v.csv").lines())
                .containsExactly(
                        "id,amount,note,day,seen,paid",
                        "1,1234567890123456.7891,'=1+1,2024-02-29,2024-01-01 08:00:00.123456,");
        project().delete("./out/v.csv");
        succeeds("run -Dselect=v");
        assertThat(project().file("./out").toFile().list()).containsExactlyInAnyOrder("m.parquet", "v.csv");
    }

    @Test
    @Variant
    default void rowsThatFailATestAreNotExportedAndNorAreASandboxes() {
        source("id int", "(1)");
        model("m", TABLE + " export={'path': 'm.jsonl'}", FROM_T);
        project().write("models/m.yml", "models: [{name: m, columns: [{name: id, data_tests: [unique]}]}]");
        succeeds("build");

        sql("insert into raw.t values (1)");
        fails("build");
        model("m", TABLE + " export={'path': 'm.jsonl'}", "select 2 as id");
        succeeds("build" + IN_SANDBOX);
        succeeds("run -DdryRun");

        assertThat(project().read("./m.jsonl")).isEqualTo("{\"id\":1}\n");
    }

    @Test
    @Variant
    default void anExportThatFailedIsWrittenByARunThatHasNothingElseToDo() {
        source("id int", "(1)");
        model(
                "m",
                DYNAMIC + " export={'path': 'out/m.csv', 'escape_formulas': false}",
                "select id, '-x' as note from ${source('raw', 't')}");
        succeeds("run");
        sql("insert into raw.t values (2)");
        project().write("./out/.m.csv.partial/in-the-way", "");

        assertThat(fails("run")).contains("models/m.sql:1: cannot export to out/m.csv");
        assertRows("select id from analytics.m", "1", "2");
        assertThat(project().read("./out/m.csv").lines()).hasSize(2);

        project().delete("./out/.m.csv.partial/in-the-way");
        project().delete("./out/.m.csv.partial");
        assertThat(succeeds("run")).contains("exported 2 rows");
        assertThat(project().read("./out/m.csv").lines()).containsExactlyInAnyOrder("id,note", "1,-x", "2,-x");
        assertThat(succeeds("run")).doesNotContain("exported");
    }

    @Test
    @Variant
    default void showWritesWhatTheFilesEndingNames() {
        model("m", "", AWKWARD_ROW);

        succeeds("show -Dselect=m -Doutput=m.parquet");

        assertThat(exported("select amount from '%s/m.parquet'")).containsExactly("1234567890123456.7891");
        assertThat(fails("show -Dselect=m -Doutput=m.xlsx")).contains(".parquet");
        assertThat(project().file("./m.xlsx")).doesNotExist();
    }

    @Test
    @Variant
    default void filesAreReadWhereTheyLieOnDuckDbAlone() {
        project()
                .write(
                        "models/sources.yml",
                        "sources: [{name: raw, tables: [{name: t, external_location: 'lake/*.csv'}]}]");
        project().write("./lake/a.csv", "n\n1\n2\n");
        model("m", DYNAMIC, "select sum(n) as n from ${source('raw', 't')}");
        if (engine() != TestEngine.DUCKDB) {
            assertThat(fails("run")).contains("models/sources.yml:1", "pipe");
            return;
        }
        model("v", "", FROM_T);
        succeeds("check");
        succeeds("build");
        project().write("./lake/b.csv", "n\n4\n");

        succeeds("build");

        assertRows("select m.n, count(*) from analytics.m, analytics.v group by 1", "7|3");
        succeeds("docs");
        model("m", DYNAMIC, "select max(n) as n from ${source('raw', 't')}");
        succeeds("plan" + IN_SANDBOX);
        succeeds("build" + IN_SANDBOX);
        assertRows("select n from pr.m", "4");
    }

    @Test
    @Variant
    default void aSharedFileIsKeptFromAnotherSchemaUntilThatAdoptsIt(@TempDir Path shared) throws IOException {
        Path file = shared.resolve("m.csv");
        model("m", TABLE + " export={'path': '" + file + "'}", "select ${var('n', 1)} as n");
        succeeds("run");

        assertThat(fails("run -Dwarehouse.schema=dev -Dvar.n=2"))
                .contains("models/m.sql:1", ".analytics, and this run builds", "target.schema");
        assertThat(Files.readAllLines(file)).containsExactly("n", "1");

        succeeds("run -Dwarehouse.schema=dev -Dvar.n=2 -Dadopt");
        assertThat(Files.readAllLines(file)).containsExactly("n", "2");
        assertThat(fails("run")).contains(".dev, and this run builds");
    }

    @Test
    @Variant
    default void aFileThatAnotherSchemaWroteOrWhoseColumnWasRenamedIsWrittenAgain() {
        source("id int", "(1)");
        String config = "materialized='incremental' export={'path': 'm.csv'}";
        String query =
                "select id * ${var('factor', 1)} as ${var('name', 'id')} from ${source('raw', 't')} <#if is_incremental()> where false </#if>";
        model("m", config, query);
        succeeds("run");
        succeeds("run -Dwarehouse.schema=dev -Dvar.factor=100");

        succeeds("run");
        assertThat(project().read("./m.csv").lines()).containsExactly("id", "1");

        project().write("models/m.yml", "models: [{name: m, columns: [{name: n, renamed_from: id}]}]");
        succeeds("run -Dvar.name=n");
        assertThat(project().read("./m.csv").lines()).containsExactly("n", "1");
    }
}
