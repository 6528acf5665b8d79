package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.PipeProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
        pipes.pipe("files: {path: landing/**}, on_duplicate: warn");
        move("a.csv", "b.csv");
        pipes.land("a.csv", "id\n2\n");
        pipes.ingest();
        move("b.csv", "c.csv");
        move("a.csv", "b.csv");
        pipes.land("a.csv", "id\n3\n");

        assertThat(pipes.ingest()).contains("2 files only moved", "1 file loaded");

        pipes.assertLanded("id", "1", "2", "3");
        pipes.pipe("files: {path: landing/**}");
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

    @ParameterizedTest
    @CsvSource({
        "fail, b.1.csv, 2~3~40",
        "replace, b.1.csv, 2~3~40",
        "replace, c.csv, 2~3~4~5",
        "fail, b_old.csv, 20~30~40",
        "fail, b.1.csv, 20~30~40",
        "replace, b.1.csv, 20~30~40",
        "fail, c.csv, 20~30~40"
    })
    void aBackupThatKeptItsTimeWaitsWithItsCorrectedOriginal(String onChange, String backup, String corrected)
            throws IOException {
        pipes.pipe("files: {path: landing/**, on_change: " + onChange + "}");
        pipes.land("b.csv", "id\n2\n3\n4\n");
        pipes.ingest();
        move("b.csv", backup);
        pipes.land("b.csv", "id\n" + corrected.replace('~', '\n') + "\n");

        assertThat(pipes.refusal()).contains("landing/b.csv: the file has changed", backup, "on_duplicate");
        pipes.assertLanded("id", "1", "2", "3", "4");

        Files.delete(pipes.file(backup));
        pipes.pipe("files: {path: landing/**, on_change: replace}");
        pipes.ingest();
        pipes.assertLanded("id", ("1~" + corrected).split("~"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileThatGrewAndMovedHasChanged(boolean hasSuccessor) throws IOException {
        Files.delete(pipes.file("a.csv"));
        pipes.land("a.1.csv", "id\n1\n2\n");
        pipes.land(hasSuccessor ? "a.csv" : "b.csv", "id\n33\n");
        String rotates = hasSuccessor ? ", on_duplicate: warn" : "";
        pipes.pipe("files: {path: landing/**}" + rotates);
        assertThat(pipes.refusal()).contains("landing/a.1.csv", "has grown", "on_change");
        pipes.assertLanded("id", "1", "33");

        pipes.pipe("files: {path: landing/**, on_change: replace}" + rotates);
        pipes.ingest();

        pipes.assertLanded("id", "1", "2", "33");
    }

    @Test
    void aPurgedFileThatComesBackLongerDoesNotLandTwice() throws IOException {
        pipes.pipe("files: {path: landing/**, after_load: purge}");
        pipes.purge();
        pipes.land("again.csv", "id\n1\n2\n");
        assertThat(pipes.refusal()).contains("begins with all of landing/a.csv", "on_duplicate");
        move("again.csv", "a.csv");
        assertThat(pipes.refusal()).contains("has grown", "on_change");

        pipes.pipe("files: {path: landing/**, after_load: purge, on_change: replace}");
        pipes.purge();

        pipes.assertLanded("id", "1", "2");
    }

    @Test
    void aPurgedFileIsKnownHoweverManyFollowedIt() {
        pipes.pipe("files: {path: landing/**, after_load: purge}");
        pipes.purge();
        String ledger = pipes.project().relations("analytics__state").stream()
                .filter(name -> name.startsWith("loads_"))
                .findFirst()
                .orElseThrow();
        pipes.project().sql("""
                insert into analytics__state.%s
                select n, 1, 'p', 'landing/' || n, printf('99-%%016x', n), '', 3, 'PURGED' from range(10, 5000) as t(n)""".formatted(ledger));

        pipes.land("again.csv", "id\n1\n2\n");
        assertThat(pipes.refusal()).contains("begins with all of landing/a.csv", "on_duplicate");
        pipes.assertLanded("id", "1");
    }

    @Test
    void aFileThatSharesOnlyPartOfItsFirstRowIsNew() {
        pipes.land("b.csv", "id\n2");
        pipes.land("c.csv", "id\n23\n");

        pipes.ingest();

        pipes.assertLanded("id", "1", "2", "23");
    }

    @Test
    void packingHidesNoDuplicate() throws IOException {
        byte[] packed = PipeProject.gzip("id\n2\n");
        pipes.land("b.csv.gz", packed);
        // This byte is part of the time in the gzip header.
        packed[4]++;
        pipes.land("c.csv.gz", packed);
        pipes.land("d.csv", "id\n2\n");
        assertThat(pipes.refusal()).contains("c.csv.gz: the file has the same", "d.csv: the file has the same");

        Files.delete(pipes.file("b.csv.gz"));
        Files.delete(pipes.file("c.csv.gz"));

        assertThat(pipes.ingest()).contains("1 file only moved");
        pipes.assertLanded("id", "1", "2");
    }

    @Test
    void aLedgerThatNamesPackedBytesReloadsNothing() throws IOException {
        byte[] packed = PipeProject.gzip("id\n2\n");
        pipes.land("b.csv.gz", packed);
        pipes.ingest();
        var one = new CRC32C();
        var other = new CRC32();
        one.update(packed);
        other.update(packed);
        pipes.project()
                .sql("update raw.t set _origin_version = '%d-%08x%08x' where id = 2"
                        .formatted(packed.length, one.getValue(), other.getValue()));
        pipes.project().sql("drop schema analytics__state cascade");
        pipes.ingest();
        pipes.land("b.csv", "id\n2\n");
        Files.setLastModifiedTime(
                pipes.project().file("./landing/b.csv"),
                Files.getLastModifiedTime(pipes.project().file("./landing/b.csv.gz")));
        assertThat(pipes.refusal()).contains("b.csv.gz unpacked");
        pipes.project().delete("./landing/b.csv");
        move("b.csv.gz", "c.csv.gz");
        pipes.pipe("files: {path: landing/**, after_load: purge}");

        assertThat(pipes.purge()).contains("1 file only moved", "2 purged");
        pipes.assertLanded("id", "1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"fail", "replace"})
    void aRotationMayPackAndOverwriteItsOldestFile(String onChange) {
        pipes.pipe("files: {path: landing/**, on_change: " + onChange + "}, on_duplicate: warn");
        for (String[] day : List.of(new String[] {"1", "22"}, new String[] {"22", "333"})) {
            pipes.land("a.1.csv.gz", PipeProject.gzip("id\n" + day[0] + "\n"));
            pipes.land("a.csv", "id\n" + day[1] + "\n");
            assertThat(pipes.ingest()).contains("1 file only moved", "1 file loaded");
        }

        pipes.assertLanded("id", "1", "22", "333");
        pipes.ingestWithoutWriting();
    }

    @Test
    void aRotationMayCopyAndTruncate() {
        pipes.land("a.1.csv", "id\n1\n");
        pipes.land("a.csv", "");
        pipes.ingest();
        pipes.land("a.csv", "id\n2\n");
        pipes.ingest();

        pipes.assertLanded("id", "1", "2");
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
