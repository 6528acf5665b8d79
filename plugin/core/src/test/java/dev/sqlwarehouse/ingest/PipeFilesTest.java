package dev.sqlwarehouse.ingest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.ChildRun;
import dev.sqlwarehouse.testing.PipeProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which files a pipe loads, leaves and purges. */
class PipeFilesTest {
    private static final String PURGING = "files: {path: landing/*.csv, after_load: purge}";
    private static final String PURGE = "ingest -Dwarehouse.allowPurge";

    private PipeProject pipes;

    @BeforeEach
    void start(@TempDir Path folder) {
        pipes = PipeProject.onDuckDb(folder);
        pipes.table("id integer");
        pipes.pipe("files: {path: landing/**}");
        pipes.land("a.csv", "id\n1\n");
    }

    @Test
    void changedFileFailsUntilItIsIgnoredOrReplaced() {
        pipes.ingest();
        pipes.land("a.csv", "id\n2\n3\n");
        assertThat(pipes.refusal()).contains("landing/a.csv", "has changed", "on_change");

        pipes.pipe("files: {path: landing/*, on_change: ignore, after_load: purge}");
        assertThat(pipes.purge()).contains("1 file changed and ignored");
        pipes.purge();
        pipes.ingestWithoutWriting();
        pipes.assertLanded("id", "1");

        pipes.pipe("files: {path: landing/*, on_change: replace}");
        assertThat(pipes.ingest()).contains("1 file replaced");
        pipes.assertLanded("id", "2", "3");
        pipes.land("a.csv", "id\n");
        pipes.ingest();
        pipes.assertLanded("id");
    }

    @Test
    void touchedFileIsNoChange() throws IOException {
        pipes.ingest();
        Files.setLastModifiedTime(pipes.file("a.csv"), FileTime.fromMillis(0));

        assertThat(pipes.ingest()).contains("nothing new");
        pipes.ingestWithoutWriting();
        pipes.assertLanded("id", "1");
    }

    @Test
    void unfinishedFilesWait() {
        Stream.of(".b.csv", "_b.csv", "b.csv.tmp", "b.csv.part", "_temporary/b.csv")
                .forEach(name -> pipes.land(name, "id\n9\n"));
        pipes.land("empty.csv", "");
        pipes.land("deep/header.csv", "id\n");
        assertThat(pipes.ingest()).contains("1 file still empty");
        pipes.ingestWithoutWriting();

        pipes.land("empty.csv", "id\n2\n");
        pipes.land("deep/header.csv", "id\n3\n");
        pipes.ingest();

        pipes.assertLanded("id", "1", "2", "3");
    }

    @Test
    void youngFileWaitsForMinAge() throws IOException {
        pipes.pipe("files: {path: landing/*, min_age: 1h}");
        assertThat(pipes.ingest()).contains("1 file younger than min_age");
        pipes.assertLanded("id");

        Files.setLastModifiedTime(pipes.file("a.csv"), FileTime.fromMillis(0));
        pipes.ingest();
        pipes.assertLanded("id", "1");
    }

    @Test
    void fileThatGrowsDuringTheRunIsLeftForTheNext() {
        pipes.project().beforeStatement(statement -> {
            if (statement.contains("__part")) {
                pipes.land("a.csv", "id\n1\n2\n");
            }
        });
        assertThat(pipes.ingest()).contains("left for the next run");
        pipes.assertLanded("id");

        pipes.project().beforeStatement(statement -> {});
        pipes.ingest();
        pipes.assertLanded("id", "1", "2");
    }

    @Test
    void truncatedArchivesLandNothingEvenWithQuarantine() {
        pipes.pipe("files: {path: landing/*}, on_error: quarantine");
        byte[] whole = PipeProject.gzip(
                IntStream.range(0, 50_000).mapToObj(String::valueOf).collect(joining("\n", "id\n", "\n")));
        pipes.land("b.csv.gz", Arrays.copyOf(whole, whole.length - 1000));
        pipes.land("c.parquet", "PAR1 and no more");
        assertThat(pipes.refusal())
                .contains("landing/b.csv.gz: the file cannot be read", "landing/c.parquet: the file cannot be read");
        pipes.assertLanded("id", "1");

        pipes.land("b.csv.gz", whole);
        pipes.project().delete("./landing/c.parquet");
        pipes.ingest();
        pipes.assertLanded("count(*)", "50001");
    }

    @Test
    void purgeNeedsPermissionAndFreesTheName() {
        pipes.pipe(PURGING);
        assertThat(pipes.ingest()).contains("kept 1 loaded file", "warehouse.allowPurge");
        assertThat(pipes.file("a.csv")).exists();

        pipes.purge();
        assertThat(pipes.file("a.csv")).doesNotExist();
        pipes.land("a.csv", "id\n2\n1\n");
        pipes.purge();
        pipes.land("a.csv", "id\n2\n1\n");
        pipes.purge();

        pipes.assertLanded("id, _load_id", "1|1", "1|2", "2|2");
        assertThat(pipes.file("")).isEmptyDirectory();
    }

    @Test
    void nameIsFreeAfterACrashThatFollowedThePurge() {
        pipes.pipe(PURGING);
        assertThat(pipes.diesAt(PURGE, statement -> Files.notExists(pipes.file("a.csv"))))
                .isTrue();
        pipes.land("a.csv", "id\n22\n");

        pipes.purge();

        pipes.assertLanded("id", "1", "22");
    }

    @Test
    void fileThatGrowsAfterItsCommitIsNotPurged() {
        pipes.pipe(PURGING);
        pipes.project().beforeStatement(statement -> {
            if (statement.startsWith("insert") && statement.contains("_load_id")) {
                pipes.land("a.csv", "id\n1\n2\n");
            }
        });
        assertThat(pipes.purge()).contains("not purged");
        pipes.project().beforeStatement(statement -> {});

        assertThat(pipes.project().fails(PURGE)).contains("has changed");
        pipes.assertLanded("id", "1");
    }

    @Test
    void fileThatTwoPipesOfATableListLandsOnce() {
        pipes.project().write("pipes/q.yml", "pipes: [{name: q, into: raw.t, files: {path: ./landing/a.*}}]");

        assertThat(pipes.ingest()).contains("already loaded by");
        pipes.assertLanded("id", "1");
    }

    @ParameterizedTest
    @CsvSource({"landing/a*, true", "**/?.c*, true", "landing/*.jsonl, false", "landing/*/*.csv, false"})
    void purgingPipeSharesNoFile(String otherPath, boolean refused) {
        pipes.pipe(PURGING);
        pipes.project().write("pipes/q.yml", "pipes: [{name: q, into: raw.t, files: {path: '" + otherPath + "'}}]");

        assertThat(pipes.project().attempt(PURGE).output().contains("may also read"))
                .isEqualTo(refused);
        assertThat(Files.exists(pipes.file("a.csv"))).isEqualTo(refused);
    }

    @Test
    void landedRowsStandInForALostLedger() {
        pipes.pipe("files: {path: landing/*}, on_error: quarantine");
        pipes.ingest();
        pipes.land("bad.csv", "id\nbad\n");
        pipes.ingest();
        pipes.project().sql("drop schema analytics__state cascade");
        pipes.land("b.csv", "id\n2\n");
        pipes.ingest();
        pipes.land("c.csv", "id\n3\n");
        pipes.project().succeeds("ingest -Dwarehouse.schema=other");
        pipes.ingest();

        pipes.assertLanded("id, _load_id", "1|1", "2|3", "3|4");
        pipes.assertQuarantined("_load_id", "2");
    }

    @Test
    void droppedTableIsFilledAgainUnderNewLoadIds() {
        pipes.ingest();
        pipes.project().sql("drop table raw.t");

        pipes.ingest();

        pipes.assertLanded("id, _load_id", "1|2");
    }

    @Test
    void manyFilesShareFewLoads() {
        IntStream.range(2, 602).forEach(id -> pipes.land(id + ".csv", "id\n" + id + "\n"));

        pipes.ingest();

        pipes.assertLanded("count(*), count(distinct id), max(_load_id)", "601|601|2");
    }

    @Test
    @Tag("slow")
    void processMayBeKilledInsideAndAfterItsCommit() throws IOException {
        pipes.pipe(PURGING);
        String insideCommit = "(?s)insert into \\S*loads_.*";
        String beforePurge = "(?s)drop table if exists \\S*_\\d+\"";

        killAt(insideCommit);
        pipes.assertLanded("id");
        killAt(beforePurge);
        pipes.assertLanded("id", "1");
        pipes.land("a.csv", "id\n1\n2\n");
        assertThat(pipes.project().fails(PURGE)).contains("has changed");
        pipes.land("a.csv", "id\n1\n");
        pipes.purge();

        pipes.assertLanded("id", "1");
        assertThat(pipes.file("")).isEmptyDirectory();
    }

    private void killAt(String statement) throws IOException {
        ChildRun.killedAt(statement, pipes.project(), PURGE);
    }
}
