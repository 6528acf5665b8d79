package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.TestEngine;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A pipe lands each record exactly once. */
interface PipeContract extends FaultContract {
    default PipeProject pipe(String keys, String... columns) {
        var pipes = new PipeProject(project());
        pipes.table(columns);
        pipes.pipe(keys);
        return pipes;
    }

    @Test
    default void pipeLoadsEachFileOnceWhateverIsDeleted() {
        PipeProject pipes = pipe(
                "files: {path: landing/*.csv}, columns: {channel: {value: google}}",
                "id integer",
                "channel varchar",
                "cost decimal(20,2)",
                "seen timestamp");
        pipes.land("b's.csv", "id,cost,seen\n1,123456789012345678.91,2024-01-01T08:00:00.123456+08:00\n");
        pipes.land("none.csv", "id,cost,seen\n");
        pipes.ingest();
        pipes.assertLanded(
                "id, channel, cost, seen, _load_id, _loaded_at > seen, _origin, _position",
                "1|google|123456789012345678.91|2024-01-01 00:00:00.123456|1|true|landing/b's.csv|2");

        sql("delete from raw.t");
        pipes.ingestWithoutWriting();

        pipes.land("a.csv", "id,cost,seen\n2,,\nthree,,\n");
        pipes.land("c.csv", "id,cost,seen\n4,,\n");
        assertThat(pipes.refusal()).contains("landing/a.csv:3", "'three' in column id");
        pipes.assertLanded("id, _load_id", "4|2");
    }

    @Test
    default void pipeReplacesTheRowsOfAChangedFile() {
        PipeProject pipes =
                pipe("files: {path: landing/*.jsonl}, on_change: replace, on_error: quarantine", "id integer");
        pipes.land("a.jsonl", "{\"id\": 1}\n{\"id\": 2}\n");
        pipes.land("b.jsonl", "{\"id\": 3}\n");
        pipes.land("c.jsonl", "{\"id\": 4}\n");
        pipes.ingest();

        pipes.land("a.jsonl", "{\"id\": 5}\n");
        pipes.land("c.jsonl", "\0'\n{\"id\": 6}\n");
        pipes.ingest();

        pipes.assertLanded("id, _load_id", "3|1", "5|2", "6|2");
        pipes.assertQuarantined("_origin, _position, _record", "landing/c.jsonl|1|\\u0000'");
    }

    /** Each run gets new files and dies one write later, so it also has to mend what the one before left. */
    @Test
    @Tag("slow")
    default void faultsInAPipe() {
        PipeProject pipes = pipe("files: {path: landing/*.csv, after_load: purge}, on_error: quarantine", "id integer");
        String goal = "ingest -Dwarehouse.allowPurge";
        pipes.land("first.csv", "id\n0\nbad\n");
        succeeds(goal);
        int generation = 0;
        for (boolean died = true; died; ) {
            int point = ++generation;
            pipes.land(point + "-mixed.csv", "id\n" + point + "\nbad\n");
            pipes.land(point + "-bad.csv", "id\nbad\n");
            pipes.land(point + "-none.csv", "id\n");
            var remaining = new AtomicInteger(point);
            var staging = new AtomicBoolean();
            died = pipes.diesAt(goal, statement -> {
                staging.compareAndSet(false, statement.contains("__part"));
                return staging.get() && isFaultPoint(statement) && remaining.decrementAndGet() == 0;
            });
            List<String> landed = project().rows("select id from raw.t");
            assertThat(landed).doesNotHaveDuplicates();
            assertThat(landed.contains(String.valueOf(point)) || Files.exists(pipes.file(point + "-mixed.csv")))
                    .as("a file is purged only after its commit")
                    .isTrue();
        }

        assertThat(generation).isGreaterThan(4);
        pipes.assertLanded(
                "id",
                IntStream.rangeClosed(0, generation).mapToObj(String::valueOf).toArray(String[]::new));
        int bad = 2 * generation + 1;
        assertRows("select count(*), count(distinct _origin) from raw.t__quarantine", bad + "|" + bad);
        assertRows("select count(*) from raw.t as a, raw.t as b where a.id < b.id and a._load_id > b._load_id", "0");
        assertThat(pipes.file("").toFile().list())
                .as("files without a good row stay")
                .hasSize(2 * generation)
                .noneMatch(name -> name.contains("mixed"));
        assertThat(project().relations("raw")).containsExactly("t", "t__quarantine");
    }

    @Test
    @Variant
    default void pipeWidensItsTableAndLandsBytesWhole() {
        String binary = Map.of(TestEngine.DUCKDB, "blob", TestEngine.POSTGRES, "bytea", TestEngine.TRINO, "varbinary")
                .get(engine());
        PipeProject pipes = pipe("files: {path: landing/*}", "id integer", "b " + binary);
        pipes.land("a.csv", "id,b\n1,\n");
        pipes.ingest();
        pipes.table("id bigint", "b " + binary);
        pipes.landParquet("b.parquet", "select 3000000000 as id, unhex('5c7834310080ff') as b");

        pipes.ingest();

        String hex = Map.of(
                        TestEngine.DUCKDB,
                        "hex(b)",
                        TestEngine.POSTGRES,
                        "encode(b, 'hex')",
                        TestEngine.TRINO,
                        "to_hex(b)")
                .get(engine());
        pipes.assertLanded("id, lower(" + hex + ")", "1|NULL", "3000000000|5c7834310080ff");
    }

    @Test
    @Variant
    default void aLargeFileLandsOnceWhereverItsLoadDies() {
        PipeProject pipes = pipe("files: {path: landing/*, after_load: purge}", "id integer");
        String goal = "ingest -Dwarehouse.allowPurge -Dwarehouse.largeFile=1";
        int files = 0;
        for (boolean died = true; died; files++) {
            pipes.land(files + ".csv", "id\n" + files + "\n");
            var left = new AtomicInteger(files);
            died = pipes.diesAt(
                    goal,
                    statement ->
                            statement.matches("(?s)(insert|copy) .*(\"raw\"|loads_).*") && left.getAndDecrement() == 0);
            succeeds(goal);
        }
        pipes.assertLanded("count(*), count(distinct id)", files + "|" + files);
        assertThat(files).isGreaterThan(3);
    }

    @Test
    @Variant
    default void pipeConvertsARetypedColumnOrRefusesItByName() {
        PipeProject pipes = pipe("files: {path: landing/*}", "zip integer", "seen timestamp", "spare boolean");
        pipes.land("a.csv", "zip,seen,spare\n75001,2024-01-01 08:30:00,\n");
        pipes.ingest();
        pipes.table("zip varchar", "seen timestamp with time zone", "spare date");
        pipes.land("b.csv", "zip,seen,spare\n02134,2024-01-01 09:30:00+01:00,2024-02-29\n");
        pipes.ingest();
        String columns = "zip, seen = cast('2024-01-01 08:30:00+00:00' as timestamp with time zone), spare";
        pipes.assertLanded(columns, "75001|true|NULL", "02134|true|2024-02-29");

        pipes.table("zip integer", "seen timestamp with time zone", "spare date");
        assertThat(pipes.refusal()).contains("the column zip", "would alter '02134'");
        pipes.table("zip date", "seen timestamp with time zone", "spare date");
        assertThat(pipes.refusal()).contains("the column zip", "cannot be converted");
        pipes.table("zip varchar", "seen date", "spare date");
        assertThat(pipes.refusal()).contains("the column seen", "would alter");

        pipes.assertLanded(columns, "75001|true|NULL", "02134|true|2024-02-29");
    }

    @Test
    @Variant
    default void pipeConvertsAColumnWhateverItsSpellingAndTheTimeZone() {
        String zoned = "timestamp with time zone";
        String goal = "ingest -Dwarehouse.timeZone=America/New_York";
        PipeProject pipes = pipe(
                "files: {path: landing/*}",
                "price varchar",
                "seen varchar",
                "sent varchar",
                "due " + zoned,
                "rate real");
        pipes.land("a.csv", """
                price,seen,sent,due,rate
                12.5,2024-01-01T10:00:00,2024-01-01 10:00,2024-01-01T20:00:00Z,0.1
                100,2024-01-01T10:00:00.000Z,2024-01-01T12:00:00+02:00,2024-01-01T21:00:00+01:00,0.1
                """);
        succeeds(goal);
        pipes.table("price decimal(9,0)", "seen varchar", "sent varchar", "due " + zoned, "rate real");
        assertThat(pipes.refusal()).contains("the column price", "would alter '12.5'");

        pipes.table("price decimal(9,2)", "seen timestamp", "sent " + zoned, "due varchar", "rate double precision");
        succeeds(goal);

        pipes.assertLanded(
                "cast(price * 10 as integer), seen = timestamp '2024-01-01 10:00:00', sent = cast('2024-01-01 10:00:00+00:00' as "
                        + zoned + "), due like '2024-01-01 20:00:00%+00:00', rate = cast('0.1' as double precision)",
                "125|true|true|true|true",
                "1000|true|true|true|true");
    }
}
