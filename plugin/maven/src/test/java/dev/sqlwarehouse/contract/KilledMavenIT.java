package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.MavenProcess;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kills and interrupts real {@code mvn} processes as they write. */
@DisabledOnOs(OS.WINDOWS)
@Tag("maven")
class KilledMavenIT {
    private static final int ROWS = 200_000;
    private static final String FROM_T = "select * from ${source('raw', 't')}";

    @TempDir
    private Path folder;

    private TestProject start(TestEngine engine) {
        var project = new TestProject(folder, engine);
        MavenProcess.writePom(project);
        project.write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}]}]");
        return project;
    }

    @ParameterizedTest
    @CsvSource({"DUCKDB, snapshot", "DUCKDB, run", "POSTGRES, snapshot", "POSTGRES, run"})
    void killDuringTheMergeLeavesOldRowsOrNew(TestEngine engine, String goal) throws Exception {
        TestProject project = start(engine);
        project.write("models/numbers.sql", "select n as id from ${sql.series(1, " + ROWS + ")} as s");
        project.write("models/m.sql", "<@config materialized='incremental' unique_key='id'/> " + FROM_T);
        project.write("snapshots/s.sql", "<@config unique_key='id' strategy='check' check_cols='all'/> " + FROM_T);
        project.succeeds("run -Dselect=numbers");
        project.sql("create schema raw; create table raw.t as select id, 1 as v from analytics.numbers");
        project.succeeds("build");
        project.sql("update raw.t set v = 2");

        MavenProcess.startUntil(project, goal, "merge into").destroyForcibly().waitFor();

        String merged = "select min(v), max(v), count(*) from analytics.m";
        String history = "select count(*), count(dbt_valid_to) from analytics.s";
        assertThat(project.rows(merged).get(0)).isIn("1|1|" + ROWS, "2|2|" + ROWS);
        assertThat(project.rows(history).get(0)).isIn(ROWS + "|0", 2 * ROWS + "|" + ROWS);
        project.succeeds("build");
        assertThat(project.rows(merged)).containsExactly("2|2|" + ROWS);
        assertThat(project.rows(history)).containsExactly(2 * ROWS + "|" + ROWS);
        assertThat(project.relations("analytics")).containsExactly("m", "numbers", "s");
    }

    @Test
    void anotherProcessIsNamedAndASignalCancelsItsStatement() throws Exception {
        TestProject project = start(TestEngine.DUCKDB);
        project.write(
                "models/m.sql",
                "<@config materialized='table'/> "
                        + "select count(*) as n from ${sql.series(1, 1000000)} as a, ${sql.series(1, 1000000)} as b where a.n + b.n < a.n * b.n");
        Process maven = MavenProcess.startUntil(project, "run", "create or replace table");
        try {
            assertThat(project.fails("run -Dwarehouse.lockTimeout=0")).contains("is locked by", "PID " + maven.pid());
        } finally {
            maven.destroy();
            maven.waitFor();
        }

        assertThat(project.read("./output.log")).contains("models/m.sql: cancelled");
        assertThat(project.rows("select status from analytics__state.node_runs"))
                .containsExactly("error");
    }
}
