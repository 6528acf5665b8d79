package dev.sqlwarehouse.benchmark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the plugin alone behaves as projects and data grow. */
@Execution(ExecutionMode.SAME_THREAD)
class ScaleBenchmark {
    private static Twin project(String name, TestEngine engine) throws Exception {
        return Twin.create(Twin.Tool.WAREHOUSE, engine, name);
    }

    private static void report(String work, Twin twin, String goal, String... mavenOptions) throws Exception {
        List<Timing> runs = new ArrayList<>();
        for (int run = 0; run < 3; run++) {
            runs.add(twin.time(goal, false, mavenOptions));
        }
        System.out.println("RESULT " + work + ": " + Timing.median(runs));
    }

    @ParameterizedTest
    @CsvSource({"compile, 10000", "check, 1000"})
    void manyModels(String goal, int count) throws Exception {
        Twin twin = project(goal + "-" + count, TestEngine.DUCKDB);
        twin.writeModels(count);
        report(goal + "-" + count, twin, goal, "-Xmx1g");
        assertThat(twin.project().read("./output.log")).contains(Spelling.count(count, "model"));
    }

    @Test
    void seedOfAMillionRows() throws Exception {
        Twin twin = project("seed-1M", TestEngine.DUCKDB);
        twin.write(
                "seeds/c.csv",
                IntStream.range(0, 1_000_000)
                        .mapToObj(id -> id + ",customer " + id + ",0" + id % 9999 + "," + id % 1000 + ".25,2024-01-"
                                + (10 + id % 20) + ",2024-02-01 08:00:" + (10 + id % 50) + ",true,north," + id * 7919L
                                + ",\"a, b\"\n")
                        .collect(joining("", "id,name,zip,amount,day,seen,active,region,big,note\n", "")));
        report("seed-1M-10-columns", twin, "seed", "-Xmx256m");
        assertThat(twin.project().rows("select count(*) from analytics.c")).containsExactly("1000000");
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, 1_000_000})
    void snapshotWithANullableCompositeKey(int rows) throws Exception {
        Twin twin = project("snapshot-" + rows, TestEngine.POSTGRES);
        TestProject project = twin.project();
        project.sql(
                "create schema raw; create table raw.t as select n / 10 as a, nullif(n % 10, 0) as b, n as v from generate_series(1, "
                        + rows + ") as s(n)");
        twin.writeNode(
                "snapshots",
                "s",
                List.of("unique_key=['a', 'b']", "strategy='check'", "check_cols='all'", "hard_deletes='invalidate'"),
                "select * from raw.t");
        project.succeeds("snapshot");
        List<Timing> runs = new ArrayList<>();
        for (int run = 0; run < 3; run++) {
            project.sql("update raw.t set v = -v where v % 100 = " + run * 10 + " and v > 0; analyze");
            long start = System.nanoTime();
            assertThat(project.succeeds("snapshot")).contains(String.format(Locale.ROOT, "%,d changed", rows / 100));
            runs.add(new Timing((System.nanoTime() - start) / 1e9, 0));
        }
        System.out.printf(
                Locale.ROOT,
                "RESULT snapshot-nullable-key-%d, in process: %.2f s%n",
                rows,
                Timing.median(runs).seconds());
    }

    @Test
    void memoryOverAThousandCycles(@TempDir Path folder) {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("models/all.yml", """
                sources: [{name: raw, tables: [{name: t, change_tracking: append_only, columns: [{name: id, data_type: integer}]}]}]
                pipes: [{name: files, into: raw.t, files: {path: "landing/*.csv", after_load: purge}, refresh_interval: 1ms}]
                """);
        project.write(
                "models/m.sql",
                "<@config materialized='dynamic'/> select id, count(*) as n from ${source('raw', 't')} group by id");
        var cycle = new AtomicInteger();
        Thread watching = Thread.currentThread();
        project.beforeStatement(statement -> {
            if (statement.startsWith("select kind, schema_name")
                    && Thread.currentThread().equals(watching)) {
                project.write("./landing/" + cycle.incrementAndGet() + ".csv", "id\n" + cycle.get() % 10 + "\n");
                if (cycle.get() == 100 || cycle.get() == 1000) {
                    System.gc();
                    System.out.println("RESULT watch, cycle " + cycle + ": heap "
                            + ManagementFactory.getMemoryMXBean()
                                            .getHeapMemoryUsage()
                                            .getUsed()
                                    / 1_000_000 + " MB, " + Thread.activeCount() + " threads");
                }
            }
        });
        project.succeeds("watch -Dcycles=1000 -Dwarehouse.allowPurge");
        assertThat(project.rows("select sum(n) from analytics.m")).containsExactly("1000");
    }
}
