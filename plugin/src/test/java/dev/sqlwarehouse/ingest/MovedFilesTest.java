package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.PipeProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that only moved is the same file, and a copy is a duplicate. */
class MovedFilesTest {
    private PipeProject pipes;

    @BeforeEach
    void start(@TempDir Path folder) {
        pipes = PipeProject.onDuckDb(folder);
        pipes.table("id integer");
        pipes.pipe("files: {path: landing/**}");
        pipes.land("a.csv", "id\n1\n");
        pipes.ingest();
    }

    private void move(String from, String to) throws IOException {
        Files.move(pipes.file(from), pipes.file(to));
    }

    @Test
    void aCopyIsRefusedUntilItsOriginalIsGone() throws IOException {
        pipes.land("done/a.csv", "id\n1\n");
        assertThat(pipes.refusal()).contains("landing/done/a.csv", "same content as landing/a.csv", "on_duplicate");
        pipes.pipe("files: {path: landing/done/*}");
        assertThat(pipes.refusal()).contains("on_duplicate");

        Files.delete(pipes.file("a.csv"));

        assertThat(pipes.ingest()).contains("1 file only moved");
        pipes.ingestWithoutWriting();
        pipes.assertLanded("id", "1");
    }

    @Test
    void rotatedFilesLandOnceEach() throws IOException {
        move("a.csv", "b.csv");
        pipes.land("a.csv", "id\n2\n");
        pipes.ingest();
        move("b.csv", "c.csv");
        move("a.csv", "b.csv");
        pipes.land("a.csv", "id\n3\n");

        assertThat(pipes.ingest()).contains("2 files only moved", "1 file loaded");

        pipes.assertLanded("id", "1", "2", "3");
        pipes.project().sql("drop schema analytics__state cascade");
        assertThat(pipes.refusal()).contains("on_duplicate");
        pipes.assertLanded("id", "1", "2", "3");
    }

    @Test
    void aBackupBesideACorrectedFileIsNoMove() throws IOException {
        pipes.land("backup.csv", "id\n1\n");
        Files.setLastModifiedTime(pipes.file("backup.csv"), FileTime.fromMillis(0));
        pipes.land("a.csv", "id\n11\n");

        assertThat(pipes.refusal()).contains("landing/a.csv: the file has changed", "on_duplicate");
        pipes.assertLanded("id", "1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ingest", "ingest -Dwarehouse.largeFile=1"})
    void aMovedFileThatChangesReplacesTheRowsOfItsFirstName(String goal) throws IOException {
        pipes.pipe("files: {path: landing/**, on_change: replace}");
        move("a.csv", "b.csv");
        pipes.ingest();
        move("b.csv", "c.csv");
        pipes.land("a.csv", "id\n2\n");
        pipes.ingest();
        pipes.land("c.csv", "id\n333\n");

        pipes.project().succeeds(goal);

        pipes.assertLanded("id", "2", "333");
    }

    @Test
    void aChangedFileThatEqualsAnotherIsADuplicate() {
        pipes.pipe("files: {path: landing/**, on_change: replace}");
        pipes.land("latest.csv", "id\n22\n");
        pipes.ingest();
        pipes.land("latest.csv", "id\n1\n");

        assertThat(pipes.refusal()).contains("landing/latest.csv", "on_duplicate");
        pipes.assertLanded("id", "1", "22");
    }

    @Test
    void filesWithoutAGoodRowAreNoDuplicates() {
        pipes.pipe("files: {path: landing/**, skip_footer: true}, on_error: quarantine");
        for (String day : List.of("monday", "tuesday")) {
            pipes.land(day + "/empty.csv", "");
            pipes.land(day + "/header.csv", "id\n");
            pipes.land(day + "/none.json", "[]");
            pipes.land(day + "/total.csv", "id,ad,cost\n--,Total: Account,0\n");
            pipes.land(day + "/bad.csv", "id\nnone\n");
            pipes.ingest();
        }

        pipes.assertLanded("id", "1");
    }

    @Test
    void anotherPipeRefusesTheContentUnlessItMakesOtherRowsOfIt() {
        String other = "pipes: [{name: q, into: raw.t, files: {path: more/*}%s}]";
        pipes.project().write("./more/a.csv", "id\n1\n");
        pipes.project().write("pipes/q.yml", other.formatted(""));
        assertThat(pipes.refusal()).contains("more/a.csv", "on_duplicate");

        pipes.project().write("pipes/q.yml", other.formatted(", columns: {id: {value: 2}}"));
        pipes.ingest();

        pipes.assertLanded("id", "1", "2");
    }

    @Test
    void aFileThatIsPackedIsTheSameFile() throws IOException {
        pipes.land("a.csv.gz", PipeProject.gzip("id\n1\n"));
        assertThat(pipes.refusal()).contains("landing/a.csv.gz", "on_duplicate");
        Files.delete(pipes.file("a.csv"));
        pipes.land("b.csv.gz", PipeProject.gzip("id\n2\n"));
        pipes.pipe("files: {path: landing/**, after_load: purge}");

        assertThat(pipes.purge()).contains("1 file only moved", "2 purged");

        pipes.assertLanded("id", "1", "2");
    }
}
