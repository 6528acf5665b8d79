package dev.sqlwarehouse.benchmark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.testing.Chromium;
import dev.sqlwarehouse.testing.MavenProcess;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

    @Test
    void startUp() throws Exception {
        Twin twin = project("start-up", TestEngine.DUCKDB);
        twin.writeModels(10);
        List<String> validate = MavenProcess.command(twin.project(), "run");
        validate.set(validate.indexOf("warehouse:run"), "validate");
        List<Timing> mavenAlone = new ArrayList<>();
        List<Timing> runs = new ArrayList<>();
        for (int run = 0; run < 9; run++) {
            mavenAlone.add(Timing.of(twin.project().folder(), Map.of(), validate));
            runs.add(twin.time("run", false));
        }
        System.out.printf(
                Locale.ROOT,
                "RESULT start-up: run %.2f s, validate %.2f s%n",
                Timing.median(runs).seconds(),
                Timing.median(mavenAlone).seconds());
        assertThat(twin.project().read("./output.log")).contains("m9");
    }

    @Test
    void theExampleAtTenMillionEvents() throws Exception {
        Twin twin = project("example-10M", TestEngine.DUCKDB);
        twin.project().copyFrom(Path.of("../../example-project"));
        MavenProcess.writePom(twin.project());
        twin.write(
                "./.mvn/maven.config",
                "-Dwarehouse.directory=src/generator\n-Dwarehouse.schema=generated\n-Dvar.ad_events=10000000\n");
        System.out.println("RESULT example-10M, generating: " + twin.time("run", false, "-Xmx512m"));
        twin.write("./.mvn/maven.config", "-Dvar.event_schema=generated\n-Dselect=tag:attribution\n");
        System.out.println("RESULT example-10M, the first build: " + twin.time("build", false, "-Xmx512m"));
        System.out.println("RESULT example-10M, nothing new: " + twin.time("build", false, "-Xmx512m"));
        assertThat(twin.project().read("./output.log")).contains("unchanged");
    }

    @Test
    void siteOfTwoThousandModels() throws Exception {
        Twin twin = project("site", TestEngine.DUCKDB);
        twin.writeModels(2000);
        twin.time("build", false);
        System.out.println("RESULT docs-2000: " + twin.time("docs", false));
        String site = twin.project()
                .file("./target/warehouse/site/index.html")
                .normalize()
                .toUri()
                .toString();
        try (var browser = new Chromium()) {
            for (String page : List.of("", "#/graph", "#/model/m1000/amount", "#/run")) {
                List<Timing> loads = new ArrayList<>();
                for (int load = 0; load < 5; load++) {
                    browser.open(site + page, 1366, 800);
                    Object millis = browser.driver()
                            .executeAsyncScript(
                                    "requestAnimationFrame(() => requestAnimationFrame(() => arguments[0](performance.now())))");
                    loads.add(new Timing(((Number) millis).doubleValue() / 1000, 0));
                }
                assertThat(browser.texts("h1")).isNotEmpty().noneMatch(heading -> heading.contains("not"));
                System.out.printf(
                        Locale.ROOT,
                        "RESULT site-2000 %s: %.2f s%n",
                        page,
                        Timing.median(loads).seconds());
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"compile, 10000"})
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
        var project = new TestProject(folder, TestEngine.DUCKDB.newFullSizeDatabase(folder));
        project.write("models/all.yml", """
                sources: [{name: raw, tables: [{name: t, change_tracking: append_only, columns: [{name: id, data_type: integer}]}]}]
                pipes: [{name: files, into: raw.t, files: {path: "landing/*.csv", after_load: purge}, on_duplicate: warn, refresh_interval: 1ms}]
                """);
        project.write(
                "models/m.sql",
                "<@config materialized='dynamic'/> select id, count(*) as n from ${source('raw', 't')} group by id");
        var cycle = new AtomicInteger();
        project.beforeStatement(statement -> {
            if (statement.startsWith("select kind, schema_name")
                    && !Thread.currentThread().getName().startsWith("warehouse-")) {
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

    @ParameterizedTest
    @CsvSource({"DUCKDB", "POSTGRES"})
    void aPipeThatHasLoadedManyFiles(TestEngine engine, @TempDir Path folder) {
        var project = new TestProject(folder, engine.newFullSizeDatabase(folder));
        project.write("models/all.yml", """
                sources: [{name: raw, tables: [{name: t, columns: [{name: id, data_type: integer}]}]}]
                pipes: [{name: files, into: raw.t, files: {path: "landing/*.csv", after_load: purge}}]
                """);
        int landed = 0;
        for (int age : List.of(1000, 100_000)) {
            long start = System.nanoTime();
            while (landed < age) {
                project.write("./landing/" + ++landed + ".csv", "id\n" + landed + "\n");
            }
            project.succeeds("ingest -Dwarehouse.allowPurge");
            double backlog = (System.nanoTime() - start) / 1e9;
            List<Timing> runs = new ArrayList<>();
            for (int run = 0; run < 5; run++) {
                project.write("./landing/" + ++landed + ".csv", "id\n" + landed + "\n");
                start = System.nanoTime();
                project.succeeds("ingest -Dwarehouse.allowPurge");
                runs.add(new Timing((System.nanoTime() - start) / 1e9, 0));
            }
            System.out.printf(
                    Locale.ROOT,
                    "RESULT one more file after %d on %s, in process: %.2f s; the backlog took %.0f s%n",
                    age,
                    engine,
                    Timing.median(runs).seconds(),
                    backlog);
        }
        assertThat(project.rows("select count(distinct id), count(*) from raw.t"))
                .containsExactly(landed + "|" + landed);
    }

    @ParameterizedTest
    @CsvSource({"DUCKDB", "POSTGRES"})
    void planBesideCheck(TestEngine engine) throws Exception {
        Twin twin = project("plan-" + engine, engine);
        twin.writeModels(1000);
        twin.time("build", false);
        twin.write(
                "models/layer0/m0.sql",
                twin.project().read("models/layer0/m0.sql").replace("% 11", "% 12"));
        report("check-1000-" + engine, twin, "check");
        report("plan-1000-" + engine, twin, "plan");
        assertThat(twin.project().read("./output.log")).contains("1 changed");
    }

    @ParameterizedTest
    @CsvSource({"DUCKDB", "POSTGRES"})
    void diffOfTenMillionRows(TestEngine engine) throws Exception {
        Twin twin = project("diff-" + engine, engine);
        String model =
                "<@config materialized='table'/> select n as id, n %% 1000 as a, %s as b from generate_series(1, 10000000) as s(n)";
        twin.write("models/m.yml", "models: [{name: m, columns: [{name: id, data_tests: [unique]}]}]");
        twin.write("models/m.sql", model.formatted("n % 7"));
        twin.project().succeeds("run");
        twin.write("models/m.sql", model.formatted("case when n % 100 = 0 then -1 else n % 7 end"));
        twin.project().succeeds("run -Dwarehouse.schema=pr -Dbase=analytics");
        twin.write("./.mvn/maven.config", "-Dwarehouse.schema=pr\n-Dbase=analytics\n");
        System.out.println("RESULT diff-10M-" + engine + ": " + twin.time("diff", false, "-Xmx256m"));
        assertThat(twin.project().read("./output.log")).contains("100,000 changed");
    }
}
