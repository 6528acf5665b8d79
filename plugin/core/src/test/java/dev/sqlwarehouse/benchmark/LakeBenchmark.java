package dev.sqlwarehouse.benchmark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.S3Server;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import dev.sqlwarehouse.testing.TrinoServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Sets six reports as dynamic tables beside plain ones on Trino, and times a load through a staging location:
 * {@code mvn test -pl plugin/core -Dtest=LakeBenchmark -Dbenchmark.trino}. {@code -Dbenchmark.trino.hits} sets the sizes.
 */
@Execution(ExecutionMode.SAME_THREAD)
class LakeBenchmark {
    private static final List<String> REPORTS =
            List.of("per_action", "per_network", "click_details", "ten_dearest_ads", "people_reached", "latest_ad");
    private static final int PEOPLE = 500_000;
    private static final int NEW_HITS = 10_000;
    private static final String HITS = """
            select n as id, cast(n * 48271 %% 2147483647 %% %d as int) as person, cast(n * 16807 %% 1000003 %% 2000 as int) as ad,
                date_add('day', n / 30000, date '2024-01-01') as day,
                case when n %% 53 = 0 then 'sale' when n %% 7 = 0 then 'click' else 'view' end as action, cast(n * 37 %% 991 / 100.0 as decimal(12, 4)) as price
            from table(sequence(start => %d, stop => %d)) as g(n)""";

    private TestProject project;

    @BeforeEach
    void requireTheWholeJit() {
        assertThat(TrinoServer.FULL_SIZE).as("-Dbenchmark.trino").isTrue();
    }

    /** The table grows from size to size, while the people and the new hits stay as many. */
    @Test
    void reports(@TempDir Path folder) throws IOException {
        project = new TestProject(folder, TestEngine.TRINO);
        project.sql("""
                create schema raw; create table raw.hits as %s;
                create table raw.ads as select cast(n as int) as ad, format('ad %%s', n) as title, format('network %%s', n %% 6) as network from table(sequence(0, 1999)) as g(n);
                create table raw.people as select cast(n as int) as person, format('land %%s', n %% 30) as land from table(sequence(0, %d)) as g(n)""".formatted(HITS.formatted(PEOPLE, 1, 1), PEOPLE - 1));
        project.write(
                "models/sources.yml", "sources: [{name: raw, tables: [{name: hits}, {name: ads}, {name: people}]}]");
        Files.readAllLines(Path.of("src/test/resources/benchmark/reports.sql")).stream()
                .map(line -> line.split(": ", 2))
                .filter(parts -> REPORTS.contains(parts[0]))
                .forEach(parts -> project.write(
                        "models/" + parts[0] + ".sql",
                        "<@config materialized=var('kind')/> "
                                + parts[1].replaceAll("@(\\w+)", "\\${source('raw', '$1')}")));
        for (String size :
                System.getProperty("benchmark.trino.hits", "10000000").split(",", -1)) {
            addHitsUpTo(Long.parseLong(size));
            project.succeeds("run -DfullRefresh -Dvar.kind=dynamic -Dwarehouse.schema=kept");
            // The first round warms the server.
            for (int round = 1; round <= 3; round++) {
                addHitsUpTo(Long.parseLong(size) + (long) round * NEW_HITS);
                assertThat(measure(size + " hits, refresh", "kept", "dynamic")).doesNotContain("full:");
            }
            measure(size + " hits, nothing new", "kept", "dynamic");
            measure(size + " hits, rebuild", "rebuilt", "table");
            REPORTS.forEach(
                    name -> assertThat(digestOf("kept." + name)).as(name).isEqualTo(digestOf("rebuilt." + name)));
        }
    }

    private void addHitsUpTo(long last) {
        project.sql("insert into raw.hits "
                + HITS.formatted(
                        PEOPLE,
                        Long.parseLong(project.rows("select max(id) from raw.hits")
                                        .get(0))
                                + 1,
                        last));
    }

    private List<Row> digestOf(String table) {
        return project.withSession(session -> session.query(
                "select count(*), " + session.dialect().digest(session.describe("table " + table)) + " from " + table));
    }

    private String measure(String what, String schema, String kind) {
        Set<String> earlier = TrinoServer.get().rowsRead().keySet();
        long start = System.nanoTime();
        String log =
                project.succeeds("run -Dwarehouse.leaseTerm=10m -Dwarehouse.schema=" + schema + " -Dvar.kind=" + kind);
        double seconds = (System.nanoTime() - start) / 1e9;
        Map<String, Long> own = new HashMap<>(TrinoServer.get().rowsRead());
        own.keySet().removeAll(earlier);
        System.out.printf(
                Locale.ROOT,
                "RESULT %s: %.1f s, %d statements, %,d rows read%n",
                what,
                seconds,
                own.size(),
                own.values().stream().mapToLong(Long::longValue).sum());
        return log;
    }

    @Test
    void load(@TempDir Path folder) {
        S3Server store = S3Server.get();
        String bucket = store.newBucket();
        var pipes = new PipeProject(new TestProject(folder, TrinoServer.get().newCatalogIn(bucket)));
        store.environment().forEach(pipes.project()::setEnvironment);
        pipes.table(
                "event_id varchar",
                "user_id bigint",
                "event_time timestamp",
                "channel varchar",
                "campaign_id varchar",
                "event_type varchar",
                "cost decimal(12,2)");
        pipes.pipe("files: {path: landing/*.csv}");
        long loaded = 0;
        // The first load warms the server.
        for (int rows : List.of(1_000_000, 1_000_000, 5_000_000)) {
            pipes.land(
                    loaded + ".csv",
                    LongStream.range(loaded, loaded + rows)
                            .mapToObj(n -> "e" + n + "," + n * 7919 % 1_000_000 + ","
                                    + Instant.ofEpochSecond(1_704_067_200 + n) + ",channel_" + n % 3 + ",campaign_"
                                    + n % 500 + ",click," + n % 100 + ".25")
                            .collect(joining(
                                    "\n", "event_id,user_id,event_time,channel,campaign_id,event_type,cost\n", "\n")));
            long start = System.nanoTime();
            pipes.project().succeeds("ingest -Dwarehouse.stagingLocation=s3://" + bucket + "/staging");
            System.out.printf(
                    Locale.ROOT,
                    "RESULT load of %,d rows: %,.0f rows/s%n",
                    rows,
                    rows * 1e9 / (System.nanoTime() - start));
            loaded += rows;
        }
        pipes.assertLanded("count(*), count(distinct event_id)", loaded + "|" + loaded);
    }
}
