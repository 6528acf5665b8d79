package dev.sqlwarehouse.benchmark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.benchmark.Twin.Tool;
import dev.sqlwarehouse.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Times whole processes in turns with dbt Core and SQLMesh, on twin projects, and checks that they build the same rows. */
@Execution(ExecutionMode.SAME_THREAD)
class PeerBenchmark {
    private static final int RUNS = Integer.getInteger("benchmark.runs", 3);
    private static final List<Tool> TOOLS = Stream.of(
                    System.getProperty("benchmark.tools", "warehouse,packaged,jinja,dbt,dbt2,sqlmesh")
                            .split(",", -1))
            .map(name -> Tool.valueOf(name.toUpperCase(Locale.ROOT)))
            .toList();

    private interface Turn {
        Timing take(Twin twin, int run) throws IOException, InterruptedException;
    }

    @ParameterizedTest
    @CsvSource({"run, 10, DUCKDB", "build, 300, DUCKDB", "build, 300, POSTGRES"})
    void models(String goal, int count, TestEngine engine) throws Exception {
        String work = goal + "-" + count + "-" + engine;
        List<Twin> twins = twins(work, engine, engine == TestEngine.DUCKDB);
        String last =
                twins.stream().map(twin -> twin.writeModels(count)).toList().get(0);
        inTurns(work, twins, (twin, run) -> {
            twin.empty();
            return twin.time(goal, false);
        });
        assertSameRows(twins, "select id, over_1, over_3, amount from analytics." + last + " order by id");
    }

    @Test
    void compileTen() throws Exception {
        compile(10);
    }

    @Test
    void compileAThousand() throws Exception {
        compile(1000);
    }

    private static void compile(int count) throws Exception {
        String work = "compile-" + count;
        List<Twin> twins = twins(work, TestEngine.DUCKDB, false);
        twins.forEach(twin -> twin.writeModels(count));
        inTurns(work, twins, (twin, run) -> twin.time("compile", false));
        inTurns(
                work + "-warm",
                twins.stream().filter(twin -> twin.tool() == Tool.DBT).toList(),
                (twin, run) -> twin.time("compile", true));
        for (Twin twin : twins) {
            try (Stream<Path> files = Files.walk(twin.project().folder().resolve("target"))) {
                assertThat(files.filter(file -> file.toString().matches(".*/compiled/.*\\.sql")))
                        .hasSize(3 * count);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"DUCKDB", "POSTGRES"})
    void snapshot(TestEngine engine) throws Exception {
        List<Twin> twins = twins("snapshot-" + engine, engine, false);
        for (Twin twin : twins) {
            twin.project().sql("create schema raw; create table raw.t as " + rows(1, 1_000_000, 0));
            twin.writeNode(
                    "snapshots",
                    "s",
                    List.of("unique_key='id'", "strategy='check'", "check_cols=['name', 'amount']"),
                    "select * from raw.t");
            twin.time("snapshot", false);
        }
        inTurns("snapshot-1M-" + engine, twins, (twin, run) -> {
            twin.project().sql("update raw.t set amount = amount + 1 where id % 100 = " + run + "; analyze");
            return twin.time("snapshot", false);
        });
        assertSameRows(twins, "select count(*), count(dbt_valid_to), sum(amount) from analytics.s");
    }

    @ParameterizedTest
    @CsvSource({"DUCKDB", "POSTGRES"})
    void merge(TestEngine engine) throws Exception {
        List<Twin> twins = twins("merge-" + engine, engine, false);
        for (Twin twin : twins) {
            twin.project()
                    .sql("create schema raw; create schema analytics; create table analytics.m as "
                            + rows(1, 10_000_000, 0));
            twin.writeNode(
                    "models",
                    "m",
                    List.of("materialized='incremental'", "incremental_strategy='merge'", "unique_key='id'"),
                    "select * from raw.t");
        }
        inTurns("merge-100k-into-10M-" + engine, twins, (twin, run) -> {
            int first = 9_950_001 + run * 50_000;
            twin.project()
                    .sql("drop table if exists raw.t; create table raw.t as " + rows(first, first + 99_999, run + 1)
                            + "; analyze");
            return twin.time("run", false);
        });
        assertSameRows(twins, "select count(*), sum(amount) from analytics.m");
    }

    @Test
    void seed() throws Exception {
        List<Twin> twins = twins("seed", TestEngine.POSTGRES, false);
        String csv = IntStream.range(0, 20_000)
                .mapToObj(id -> id + ",customer " + id + "," + id % 1000 + ".25,2024-01-" + (10 + id % 20) + ",true\n")
                .collect(joining("", "id,name,amount,day,active\n", ""));
        twins.forEach(twin -> twin.write("seeds/c.csv", csv));
        inTurns("seed-20k-POSTGRES", twins, (twin, run) -> {
            twin.empty();
            return twin.time("seed", false);
        });
        assertSameRows(twins, "select count(*), cast(sum(amount) as bigint), max(day), max(name) from analytics.c");
    }

    private static String rows(int first, int last, int version) {
        return "select n as id, 'customer ' || n as name, n %% 1000 + %d as amount from generate_series(%d, %d) as s(n)"
                .formatted(version, first, last);
    }

    // SQLMesh has no step that matches compile, seed or snapshot one for one.
    private static List<Twin> twins(String name, TestEngine engine, boolean withSqlMesh)
            throws IOException, InterruptedException {
        List<Twin> twins = new ArrayList<>();
        for (Tool tool : TOOLS.stream()
                .filter(any -> withSqlMesh || any != Tool.SQLMESH)
                .filter(any -> name.startsWith("compile") || any != Tool.DBT2)
                .filter(any -> name.matches("(compile|run|build)-.*") || any != Tool.PACKAGED)
                .toList()) {
            twins.add(Twin.create(tool, engine, name));
        }
        return twins;
    }

    private static void inTurns(String work, List<Twin> twins, Turn turn) throws IOException, InterruptedException {
        Map<Tool, List<Timing>> timings = new EnumMap<>(Tool.class);
        for (int run = 0; run < RUNS; run++) {
            for (Twin twin : twins) {
                timings.computeIfAbsent(twin.tool(), unused -> new ArrayList<>())
                        .add(turn.take(twin, run));
            }
        }
        timings.forEach((tool, runs) ->
                System.out.println("RESULT " + work + " " + tool + ": " + Timing.median(runs) + " of " + runs));
    }

    private static void assertSameRows(List<Twin> twins, String query) {
        List<String> first = twins.get(0).project().rows(query);
        assertThat(first).isNotEmpty();
        twins.forEach(twin ->
                assertThat(twin.project().rows(query)).as(twin.tool().name()).isEqualTo(first));
    }
}
