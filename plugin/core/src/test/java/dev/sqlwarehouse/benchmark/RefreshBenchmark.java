package dev.sqlwarehouse.benchmark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.stored.StoredText;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Times a refresh of the example's attribution layer after a thousandth more events, against building it as plain tables. Each
 * time is that of a whole {@code run} goal, without Maven's start-up: {@code mvn test -pl plugin/core -Dtest=RefreshBenchmark}.
 */
@Execution(ExecutionMode.SAME_THREAD)
class RefreshBenchmark {
    private static final int DUCKDB_EVENTS = Integer.getInteger("benchmark.duckdb.events", 10_000_000);
    private static final int POSTGRES_EVENTS = Integer.getInteger("benchmark.postgres.events", 2_000_000);
    private static final int ROUNDS = 3;
    private static final int TRINO_EVENTS = Integer.getInteger("benchmark.trino.events", 1_000_000);
    private static final String RUN = "run -Dselect=path:models/attribution";
    private static final String COLUMNS =
            "event_id, user_id, channel, event_type, event_time, campaign_id, creative_id, platform, region";
    private static final String EVENT_NUMBER = "cast(substr(event_id, 2) as bigint)";

    private TestProject project;

    @Test
    void duckDbByPipe(@TempDir Path folder) {
        generate(folder, TestEngine.DUCKDB, DUCKDB_EVENTS);
        byPipe("duckdb-pipe", DUCKDB_EVENTS);
    }

    @Test
    void postgresByPipe(@TempDir Path folder) {
        generate(folder, TestEngine.POSTGRES, POSTGRES_EVENTS);
        byPipe("postgres-pipe", POSTGRES_EVENTS);
    }

    @Test
    void trinoByPipe(@TempDir Path folder) {
        generate(folder, TestEngine.TRINO, TRINO_EVENTS);
        byPipe("trino-pipe", TRINO_EVENTS);
    }

    @Test
    void duckDbByComparison(@TempDir Path folder) {
        generate(folder, TestEngine.DUCKDB, DUCKDB_EVENTS);
        project.succeeds(
                "run -Dwarehouse.directory=src/generator -Dwarehouse.schema=generated -Dselect=ad_conversion_values -Dvar.ad_events="
                        + DUCKDB_EVENTS);
        measure(
                "duckdb-compare",
                DUCKDB_EVENTS,
                " -Dvar.event_schema=generated",
                batch -> project.sql("insert into generated.bronze_ad_events " + batch));
    }

    /** Leaves that many events in the generator's table, and those of the later rounds in another. */
    private void generate(Path folder, TestEngine engine, int events) {
        project = new TestProject(folder, engine.newFullSizeDatabase(folder));
        project.copyFrom(Path.of("../../example-project"));
        project.succeeds("run -Dwarehouse.directory=src/generator -Dwarehouse.schema=generated"
                + " -Dselect=\"bronze_ad_events bronze_campaign_meta ad_identity_map\" -Dvar.ad_events="
                + (events + ROUNDS * batchSize(events)));
        String later = "from generated.bronze_ad_events where " + EVENT_NUMBER + " > " + events;
        project.sql("create table generated.later as select * " + later + "; delete " + later);
    }

    private void byPipe(String name, int events) {
        for (String seed : List.of("bronze_campaign_meta", "ad_identity_map")) {
            String path = "seeds/attribution/" + seed + ".csv";
            String header = project.read(path).lines().findFirst().orElseThrow();
            project.write(path, csv(header, "generated." + seed));
        }
        // To save time, the earlier events join the pipe's first load by SQL. The new ones go through the pipe.
        project.succeeds("ingest -Dselect=ad_event_files");
        String columns = COLUMNS + ", ingest_time";
        project.sql(
                ("insert into analytics_raw.bronze_ad_events (%1$s, _load_id) select %1$s, 1 from generated.bronze_ad_events;"
                                + " drop table generated.bronze_ad_events")
                        .formatted(columns));
        if (!name.startsWith("trino")) {
            project.sql("vacuum analyze analytics_raw.bronze_ad_events");
        }
        measure(name, events, "", batch -> {
            project.write(
                    "./landing/ad_events/" + UUID.randomUUID() + ".csv", csv(COLUMNS, "(" + batch + ") as batch"));
            project.succeeds("ingest -Dselect=ad_event_files");
        });
    }

    /** {@code deliver} adds the rows of a query to the source. */
    private void measure(String name, int events, String flags, Consumer<String> deliver) {
        List<String> tables = Pattern.compile("OK +(\\w+) +dynamic ")
                .matcher(project.succeeds(RUN + flags))
                .results()
                .map(line -> line.group(1))
                .toList();
        assertThat(tables).hasSizeGreaterThan(10);
        List<Timing> refreshes = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            deliver.accept("select * from generated.later where " + EVENT_NUMBER + " % " + ROUNDS + " = " + round);
            refreshes.add(time(flags, tables, "incremental|unchanged"));
        }
        Timing idle = time(flags, tables, "unchanged");
        List<String> refreshed = tables.stream().map(this::digest).toList();

        for (String config : List.of("warehouse.yml", "models/attribution/ods/_ods.yml")) {
            project.write(config, project.read(config).replace("materialized: dynamic", "materialized: table"));
        }
        Timing rebuild = time(flags, tables, " table ");
        assertThat(tables.stream().map(this::digest)).containsExactlyElementsOf(refreshed);
        double refresh = Timing.median(refreshes).seconds();
        System.out.printf(
                Locale.ROOT,
                "RESULT refresh-%s, %,d events and %,d new, in process: rebuild %.1f s, refresh %.2f s (median of %s), %.1f times as fast; nothing new %.2f s%n",
                name,
                events,
                batchSize(events),
                rebuild.seconds(),
                refresh,
                refreshes.stream()
                        .map(run -> String.format(Locale.ROOT, "%.2f", run.seconds()))
                        .collect(joining(", ")),
                rebuild.seconds() / refresh,
                idle.seconds());
    }

    private Timing time(String flags, List<String> tables, String loggedForEachTable) {
        long start = System.nanoTime();
        String log = project.succeeds(RUN + flags);
        var timing = new Timing((System.nanoTime() - start) / 1e9, 0);
        System.out.print(log);
        tables.forEach(table -> assertThat(log).containsPattern(table + ".*(" + loggedForEachTable + ")"));
        return timing;
    }

    /** The row count and a hash of all rows. A sum of floats depends on its order in the last digits, which are left out. */
    private String digest(String table) {
        return project.withSession(session -> {
            String from = " from analytics_attribution." + table;
            List<Column> columns = session.describe("select *" + from);
            String values = columns.stream()
                    .map(column -> column.type() instanceof SqlType.Floating
                            ? "cast(%1$s as real) as %1$s".formatted(StoredText.name(column.name()))
                            : StoredText.name(column.name()))
                    .collect(joining(", "));
            return session.query("select count(*), " + session.dialect().digest(columns) + " from (select " + values
                            + from + ") as r")
                    .toString();
        });
    }

    private String csv(String header, String from) {
        return project.rows("select " + header + " from " + from).stream()
                .map(row -> row.replace('|', ',') + "\n")
                .collect(joining("", header + "\n", ""));
    }

    private static int batchSize(int events) {
        return events / 1000;
    }
}
