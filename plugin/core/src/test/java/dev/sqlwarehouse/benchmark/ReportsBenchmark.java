package dev.sqlwarehouse.benchmark;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.YamlReader;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.DoubleSummaryStatistics;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Times reports as dynamic tables and as plain ones, one at a time, under each way of finding changes:
 * {@code mvn test -pl plugin/core -Dtest=ReportsBenchmark}. {@code -Dbenchmark.cases} names some of them.
 */
@Execution(ExecutionMode.SAME_THREAD)
class ReportsBenchmark {
    private static final String HITS = """
            select cast(n as bigint) as id, cast(n * 48271 %% 2147483647 %% %1$d as int) as person, cast(n * 16807 %% 1000003 %% 2000 as int) as ad, date '2024-01-01' + cast(n * 365 / (%2$d + 1) as int) as day,
                case when n %% 53 = 0 then 'sale' when n %% 7 = 0 then 'click' else 'view' end as action, cast(n * 37 %% 991 / 100.0 as decimal(12, 4)) as price
            from generate_series(cast(%3$d as bigint), %4$d) as g(n)""";
    private static final String OTHERS = """
            create table raw.ads as select cast(n as int) as ad, cast(n %% 100 as int) as brand, 'ad ' || n as title, 'network ' || n %% 6 as network from generate_series(0, 1999) as g(n);
            create table raw.brands as select cast(n as int) as brand, 'market ' || n %% 5 as market from generate_series(0, 99) as g(n);
            create table raw.people as select cast(n as int) as person, 'land ' || n %% 30 as land from generate_series(0, %1$d - 1) as g(n);
            create table raw.sales as select n as sale, cast(n * 17 %% %1$d as int) as person, date '2024-01-01' + cast(n %% 366 as int) as day, cast(n %% 199 as decimal(12, 2)) as total from generate_series(1, %2$d) as g(n)""";
    private static final String MERGED = """
            <@config materialized='incremental' unique_key='id' indexes=(target.engine == 'postgres')?then([{'columns': ['id']}, {'columns': ['person']}, {'columns': ['ad']}, {'columns': ['day']}], [])/>
            select * from ${source('raw', 'hits')} <#if is_incremental()> where id > (select max(id) from ${this}) or id % 1009 < 3 </#if>""";

    /** Under all but {@code APPEND_ONLY}, old hits change too. */
    private enum Case {
        APPEND_ONLY,
        MORE_STEPS,
        TRIGGERS,
        COMPARE,
        MERGED
    }

    private TestProject project;
    private int hits;
    private int rounds;

    @Test
    void onPostgres(@TempDir Path folder) throws IOException {
        measure(
                folder,
                TestEngine.POSTGRES,
                Integer.getInteger("benchmark.postgres.hits", 2_000_000),
                EnumSet.allOf(Case.class));
    }

    @Test
    void onDuckDb(@TempDir Path folder) throws IOException {
        measure(
                folder,
                TestEngine.DUCKDB,
                Integer.getInteger("benchmark.duckdb.hits", 20_000_000),
                EnumSet.complementOf(EnumSet.of(Case.TRIGGERS)));
    }

    /** The same writes go to a table with triggers and to one without, by turns. */
    @Test
    void whatTriggersCostAWriter(@TempDir Path folder) throws SQLException {
        project = new TestProject(folder, TestEngine.POSTGRES);
        project.sql(
                "create schema raw; create table raw.logged as " + HITS.formatted(1000, 200_000, 1, 200_000)
                        + "; create table raw.plain as table raw.logged; create index on raw.logged (id); create index on raw.plain (id)");
        project.write(
                "models/sources.yml", "sources: [{name: raw, tables: [{name: logged, change_tracking: triggers}]}]");
        project.write(
                "models/m.sql",
                "<@config materialized='dynamic'/> select count(*) as n from ${source('raw', 'logged')}");
        project.succeeds("run");
        try (java.sql.Connection connection = project.server().connect();
                java.sql.Statement statement = connection.createStatement()) {
            for (String table : List.of("plain", "logged", "plain", "logged")) {
                long start = System.nanoTime();
                for (int id = 1; id <= 5000; id++) {
                    statement.execute("update raw." + table + " set price = price + 1 where id = " + id);
                }
                long singly = System.nanoTime() - start;
                assertThat(statement.executeUpdate("update raw." + table + " set price = price + 1"))
                        .isEqualTo(200_000);
                System.out.printf(
                        Locale.ROOT,
                        "RESULT %s: %.0f µs to update one row, %.1f µs a row to update all%n",
                        table,
                        singly / 5e6,
                        (System.nanoTime() - start - singly) / 2e8);
            }
        }
    }

    private void measure(Path folder, TestEngine engine, int size, Set<Case> cases) throws IOException {
        project = new TestProject(folder, engine.newFullSizeDatabase(folder));
        hits = size;
        project.sql("create schema raw; create table raw.hits as " + HITS.formatted(hits / 20, hits, 1, hits) + "; "
                + OTHERS.formatted(hits / 20, hits / 100));
        if (engine == TestEngine.POSTGRES) {
            Stream.of("id", "person", "ad", "day")
                    .forEach(column -> project.sql("create index on raw.hits (" + column + ")"));
        }
        Map<String, Double> rebuilds = new HashMap<>();
        for (Case each : cases) {
            if (System.getProperty("benchmark.cases", each.name()).contains(each.name())) {
                measure(engine, each, rebuilds);
            }
        }
    }

    private void measure(TestEngine engine, Case each, Map<String, Double> rebuilds) throws IOException {
        Map<String, String> reports = declare(each);
        String schema = each.name().toLowerCase(Locale.ROOT);
        run(schema, "dynamic", 30);
        if (each == Case.MERGED) {
            // A table goes over to its log of writes at its first change.
            change(each, engine);
            run(schema, "dynamic", 30);
        }
        change(each, engine);
        Map<String, Double> refreshes = run(schema, "dynamic", 31);
        // The hits hardly change in number, so a rebuild is timed once for all cases.
        if (!rebuilds.keySet().containsAll(reports.keySet())) {
            rebuilds.putAll(run("rebuilt", "table", 31));
            reports.keySet()
                    .forEach(name -> assertThat(project.rows(
                                    "(table %1$s.%2$s except all table rebuilt.%2$s) union all (table rebuilt.%2$s except all table %1$s.%2$s)"
                                            .formatted(schema, name)))
                            .as(name)
                            .isEmpty());
        }
        reports.keySet()
                .forEach(name -> System.out.printf(
                        Locale.ROOT,
                        "TIME %s %s: rebuild %.2f s, refresh %.2f s%n",
                        each,
                        name,
                        rebuilds.get(name),
                        refreshes.get(name)));
        DoubleSummaryStatistics logs = reports.keySet().stream()
                .mapToDouble(name -> Math.log(rebuilds.get(name) / refreshes.get(name)))
                .summaryStatistics();
        System.out.printf(
                Locale.ROOT,
                "RESULT %s, %,d hits, %s: %.1f (%.1f to %.0f) times as fast%n",
                engine,
                hits,
                each,
                Math.exp(logs.getAverage()),
                Math.exp(logs.getMin()),
                Math.exp(logs.getMax()));
        reports.keySet().forEach(name -> project.delete("models/" + name + ".sql"));
        if (each == Case.TRIGGERS) {
            project.succeeds("prune -Ddrop -Dwarehouse.schema=" + schema);
        }
    }

    private Map<String, String> declare(Case each) throws IOException {
        project.write(
                "models/sources.yml",
                "sources: [{name: raw, tables: [{name: ads}, {name: brands}, {name: people}, {name: sales}, {name: hits, change_tracking: %s}]}]"
                        .formatted(
                                switch (each) {
                                    case APPEND_ONLY, MORE_STEPS -> "append_only, cursor: id";
                                    case TRIGGERS -> "triggers";
                                    case COMPARE, MERGED -> "compare";
                                }));
        if (each == Case.MERGED) {
            project.write("models/merged_hits.sql", MERGED);
        }
        Map<String, String> reports = Files.readAllLines(Path.of(
                        "src/test/resources/benchmark", each == Case.MORE_STEPS ? "more-reports.sql" : "reports.sql"))
                .stream()
                .skip(1)
                .map(line -> line.split(": ", 2))
                .collect(toMap(parts -> parts[0], parts -> parts[1]));
        reports.forEach((name, query) -> project.write(
                "models/" + name + ".sql",
                "<@config materialized=var('kind', 'table')/> "
                        + query.replace("@hits", each == Case.MERGED ? "${ref('merged_hits')}" : "@hits")
                                .replaceAll("@(\\w+)", "\\${source('raw', '$1')}")));
        return reports;
    }

    /** A thousandth of the hits come. Where they may, as many change and half as many go, but a merge deletes none. */
    private void change(Case each, TestEngine engine) {
        int batch = hits / 1000;
        project.sql("insert into raw.hits "
                + HITS.formatted(hits / 20, hits, hits + rounds * batch + 1, hits + (rounds + 1) * batch));
        rounds++;
        if (each != Case.APPEND_ONLY && each != Case.MORE_STEPS) {
            project.sql("update raw.hits set price = price + 1, action = 'click' where id % 1009 = " + rounds % 3
                    + (each == Case.MERGED ? "" : "; delete from raw.hits where id % 2003 = " + rounds));
        }
        if (engine == TestEngine.POSTGRES) {
            // Autovacuum would otherwise start during the measurement.
            project.sql("vacuum analyze");
        }
    }

    /** Returns each model's own seconds. */
    private Map<String, Double> run(String schema, String kind, int day) {
        System.out.print(
                project.succeeds("run -Dwarehouse.threads=1 -Dwarehouse.schema=%s -Dvar.kind=%s -DasOf=2024-12-%s"
                        .formatted(schema, kind, day)));
        Map<String, Double> seconds = new HashMap<>();
        YamlReader.readLikePyYaml(new TextFile("run_results.json", project.read("./target/warehouse/run_results.json")))
                .asMapping("the results")
                .mappings("results")
                .forEach(result -> seconds.put(
                        result.requiredText("unique_id").replaceFirst(".*\\.", ""),
                        Double.valueOf(result.requiredText("execution_time"))));
        return seconds;
    }
}
