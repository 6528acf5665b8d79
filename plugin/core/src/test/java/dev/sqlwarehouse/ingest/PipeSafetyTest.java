package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.ingest.kafka.Topic;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A pipe destroys nothing that it has not landed, and doubles or alters nothing without a word. */
class PipeSafetyTest {
    private PipeProject pipes;

    @BeforeEach
    void start(@TempDir Path folder) {
        pipes = PipeProject.onDuckDb(folder);
        pipes.table("id integer", "v varchar");
    }

    @Test
    void aFileWithoutAGoodRowIsNeverPurgedAndMayBeMended() {
        pipes.pipe("files: {path: landing/*.csv, after_load: purge}, on_error: quarantine");
        pipes.land("header.csv", "id,v\n");
        pipes.land("bad.csv", "id,v\none,a\n");
        pipes.purge();
        assertThat(pipes.purge()).contains("2 not purged");

        pipes.land("bad.csv", "id,v\n1,a\n");
        pipes.purge();

        pipes.assertLanded("id", "1");
        assertThat(pipes.file("").toFile().list()).containsExactly("header.csv");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n", "\uFEFF"})
    void replaceWaitsWhileAFileIsEmpty(String content) {
        pipes.pipe("files: {path: landing/*.csv, on_change: replace}");
        pipes.land("a.csv", "id,v\n1,a\n");
        pipes.land("~$a.csv", "\0\0");
        pipes.ingest();
        pipes.land("a.csv", content);

        assertThat(pipes.ingest()).contains("still empty");
        pipes.assertLanded("id", "1");
    }

    @ParameterizedTest
    @CsvSource({
        "warn, 2, true, same content as landing/a.csv",
        "skip, 1, true, skipped as a duplicate",
        "fail, 1, false, same content as landing/a.csv"
    })
    void aRenamedFileIsTold(String policy, int rows, boolean succeeds, String said) {
        pipes.pipe("files: {path: landing/*.csv}, on_duplicate: " + policy);
        pipes.land("a.csv", "id,v\n1,a\n");
        pipes.ingest();
        pipes.land("a_done.csv", "id,v\n1,a\n");

        TestProject.Result result = pipes.project().attempt("ingest");

        assertThat(result.succeeded()).isEqualTo(succeeds);
        assertThat(result.output()).contains(said);
        pipes.assertLanded("count(*)", String.valueOf(rows));
    }

    @Test
    void gzipUnderAnyNameArraysAndPrettyPrintedJsonLoad() {
        pipes.pipe("files: {path: landing/*, format: jsonl}");
        pipes.land("packed", PipeProject.gzip("{\"id\": 1, \"v\": \"a\"}\n"));
        pipes.land("array", "[{\"id\": 2, \"v\": 1.10}, {\"id\": 3}]");
        pipes.land("pretty", "{\n  \"id\": 4\n}\n{\n  \"id\": 5\n}\n");

        assertThat(pipes.ingest()).contains("landing/pretty: no record has a field for v");
        pipes.assertLanded("id, v, _position", "1|a|1", "2|1.10|1", "3|NULL|1", "4|NULL|1", "5|NULL|4");
    }

    @Test
    void skipFooterLeavesOutATotalWhateverItsNumbers() {
        pipes.table("name varchar", "ratio double");
        pipes.pipe("files: {path: landing/*.csv, skip_footer: true}");
        pipes.land("a.csv", "name,ratio\nA,0.1\nTotal,0.1\n");

        pipes.ingest();

        pipes.assertLanded("name", "A");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            real      | 1234567.89       | rounded
            time      | "08:00:00+09:00" | would lose its offset
            integer[] | [1.6]            | rounded
            float[]   | [1234567.89]     | rounded
            timestamp[] | ["2024-01-01 10:00:00+08"] | would lose its offset
            struct(y double, x integer) | {"y": 1.5, "x": 1.6} | rounded
            struct(s struct(x decimal(3,1)[]))[] | [{"s": {"x": [1.5, 1.55]}}] | rounded
            map(varchar, integer) | "{a=1, b=1.6}" | rounded
            """)
    void aValueThatItsColumnWouldAlterIsBad(String type, String json, String cause) {
        pipes.table("v " + type);
        pipes.pipe("files: {path: landing/*.jsonl}");
        pipes.land("a.jsonl", "{\"v\": " + json + "}\n");

        assertThat(pipes.refusal()).contains("landing/a.jsonl:1", cause);
    }

    @Test
    void parquetDecimalsThatOnlyADoubleCouldCarryAreRefused() throws IOException {
        pipes.table("v varchar");
        pipes.pipe("files: {path: landing/*.parquet}");
        pipes.landParquet("a.parquet", "select cast(1.5 as decimal(38,10)) as v");
        // No writer at hand makes a wider one, so the precision in the footer is raised: 38 and 50 are 0x4c and 0x64
        // there.
        String bytes = Files.readString(pipes.file("a.parquet"), StandardCharsets.ISO_8859_1);
        pipes.land(
                "a.parquet",
                bytes.replace("\u0015\u0014\u0015L", "\u0015\u0014\u0015d").getBytes(StandardCharsets.ISO_8859_1));

        assertThat(pipes.refusal()).contains("landing/a.parquet", "more than 38 digits");
    }

    @Test
    void positionsFromABrokerWithoutTopicIdsOutliveItsUpgradeButNotANewTopic() {
        String none = Uuid.ZERO_UUID.toString();

        assertThat(Topic.continues(none, "first", Set.of(none, "first"))).isTrue();
        assertThat(Topic.continues(none, "second", Set.of(none, "first"))).isFalse();
        assertThat(Topic.continues("first", "second", Set.of("first"))).isFalse();
    }

    @Test
    void nestedValuesThatFitLand() {
        pipes.table("s struct(x integer, y double, note varchar)", "m map(varchar, date)");
        pipes.pipe("files: {path: landing/*.jsonl}");
        pipes.land(
                "a.jsonl",
                "{\"s\": {\"x\": null, \"y\": 1.5, \"note\": \"x: 1.6\"}, \"m\": \"{'a, b: c'=2024-01-02}\"}\n");
        pipes.ingest();
        pipes.assertLanded("s.y, m['a, b: c']", "1.5|2024-01-02");
    }

    @Test
    void aFileIsReadBeforeItIsPurgedThoughItsSizeAndTimeAreKnown() throws IOException {
        pipes.pipe("files: {path: landing/*.csv, after_load: purge}");
        for (String id : List.of("1", "2")) {
            pipes.land("a.csv", "id,v\n" + id + ",a\n");
            Files.setLastModifiedTime(pipes.file("a.csv"), FileTime.fromMillis(1_000_000));
            pipes.purge();
        }
        pipes.assertLanded("id", "1", "2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSkippedCopyMayBeABackupAndLandsOnlyIfItReturns(boolean runBetween) throws IOException {
        pipes.pipe("files: {path: landing/*.csv, on_change: replace}, on_duplicate: skip");
        pipes.land("today.csv", "id,v\n1,a\n");
        pipes.ingest();
        pipes.land("2024.csv", "id,v\n1,a\n");
        if (runBetween) {
            pipes.ingest();
            pipes.ingestWithoutWriting();
        }
        pipes.land("today.csv", "id,v\n22,b\n");
        assertThat(pipes.refusal()).contains("landing/2024.csv has its old content");
        pipes.assertLanded("id", "1");

        Files.move(pipes.file("2024.csv"), pipes.file("2024.away"));
        pipes.ingest();
        pipes.assertLanded("id", "22");

        Files.move(pipes.file("2024.away"), pipes.file("2024.csv"));
        pipes.ingest();
        pipes.assertLanded("id", "1", "22");
        pipes.ingestWithoutWriting();
    }

    @Test
    void badRecordsAloneReplaceNothingAndAHeaderAloneIsTold() {
        pipes.pipe("files: {path: landing/*.csv, on_change: replace}, on_error: quarantine");
        pipes.land("a.csv", "id,v\n1,a\n");
        pipes.ingest();
        pipes.land("a.csv", "id,v\none,a\n");
        assertThat(pipes.refusal()).contains("its old rows are kept");
        pipes.assertLanded("id", "1");
        pipes.land("a.csv", "id,v\n");
        assertThat(pipes.ingest()).contains("its old rows are removed");
        pipes.assertLanded("id");
    }

    @ParameterizedTest
    @CsvSource({"warn, 3", "skip, 2"})
    void aPurgedNameThatComesBackWithOlderContentIsADuplicate(String policy, int rows) {
        pipes.pipe("files: {path: landing/*, after_load: purge}, on_duplicate: " + policy);
        String output = "";
        for (int id : List.of(1, 2, 1)) {
            pipes.land("a.csv", "id\n" + id + "\n");
            output = pipes.purge();
        }
        assertThat(output).contains(policy.equals("warn") ? "an earlier one of that name" : "skipped as a duplicate");
        assertThat(pipes.file("a.csv")).doesNotExist();
        pipes.land("a.csv", "id\n1\n");
        pipes.purge();
        pipes.assertLanded("count(*)", String.valueOf(rows));
    }

    @Test
    void aLedgerIsCompactedAndStillKnowsEveryContent() {
        pipes.pipe("files: {path: landing/*, after_load: purge}, on_duplicate: skip");
        IntStream.range(0, 600).forEach(id -> pipes.land(id + ".csv", "id\n" + id + "\n"));
        pipes.purge();
        String ledger = pipes.project().relations("analytics__state").stream()
                .filter(name -> name.startsWith("loads_"))
                .findFirst()
                .orElseThrow();
        assertThat(pipes.project().rows("select count(*) from analytics__state." + ledger))
                .containsExactly("600");

        pipes.land("copy.csv", "id\n7\n");
        pipes.land("8.csv", "id\n8\n");
        pipes.land("new.csv", "id\n600\n");
        assertThat(pipes.purge()).contains("1 file skipped as a duplicate", "1 file loaded");
        pipes.assertLanded("count(*), max(_load_id)", "601|3");
    }

    @Test
    void aPurgingPipeWaitsForTextThatEndsInMidLine() throws IOException {
        pipes.pipe("files: {path: landing/*, after_load: purge}");
        pipes.land("cut.csv", "id,v\n1,a");
        pipes.land("cut.jsonl", "{\"id\": 2}");
        pipes.land("packed.csv.gz", PipeProject.gzip("id,v\n3,a"));
        pipes.land("wide.csv", "\uFEFFid,v\n4,a\n".getBytes(StandardCharsets.UTF_16LE));
        List<Path> cut = List.of(pipes.file("cut.csv"), pipes.file("cut.jsonl"));
        for (Path file : cut) {
            // However slow the run, these stay young.
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().plus(Duration.ofDays(1))));
        }
        assertThat(pipes.purge()).contains("2 files left until", "final line break");
        pipes.assertLanded("id", "3", "4");
        for (Path file : cut) {
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(61)));
        }

        pipes.purge();

        pipes.assertLanded("id", "1", "2", "3", "4");
        assertThat(pipes.file("")).isEmptyDirectory();
    }

    @Test
    void aFileThatIsReplacedUnseenAfterItsLoadIsNotPurged() {
        pipes.pipe("files: {path: landing/*, after_load: purge}");
        Consumer<String> landKeepingSizeAndTime = id -> {
            pipes.land("a.csv", "id,v\n" + id + ",a\n");
            assertThat(pipes.file("a.csv").toFile().setLastModified(1_000_000)).isTrue();
        };
        landKeepingSizeAndTime.accept("1");
        pipes.project().beforeStatement(statement -> {
            if (statement.startsWith("insert") && statement.contains("_load_id")) {
                landKeepingSizeAndTime.accept("2");
            }
        });

        assertThat(pipes.purge()).contains("not purged");

        assertThat(pipes.file("a.csv")).hasContent("id,v\n2,a\n");
    }

    @Test
    void aFileThatADeadPurgeLeftAsideIsLoaded() {
        pipes.pipe("files: {path: landing/*.csv, after_load: purge}");
        pipes.land(".purging-0123abcd-a.csv", "id,v\n1,a\n");

        pipes.purge();

        pipes.assertLanded("id, _origin", "1|landing/a.csv");
        assertThat(pipes.file("")).isEmptyDirectory();
    }

    @Test
    void aSecretInABadRecordIsMaskedWhereverTheMessageCutsOrFoldsIt() {
        pipes.project().setEnvironment("WAREHOUSE_SECRET_A", "alpha\tbravo");
        pipes.project().setEnvironment("WAREHOUSE_SECRET_B", "charlie-delta");
        pipes.pipe("files: {path: landing/*}");
        pipes.land("a.csv", "id,v\nalpha\tbravo,a\n");
        pipes.land("b.jsonl", "{\"id\": charlie-delta}\n");
        pipes.land("c.json", "[\n{\"id\": charlie-delta}\n]\n");

        assertThat(pipes.refusal()).contains("a.csv:2", "b.jsonl:1", "c.json:2").doesNotContain("alpha", "charlie");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ingest", "ingest -Dwarehouse.largeFile=1"})
    void aFileThatWouldLandWithAWrongOrMissingRowIsRefused(String goal) {
        pipes.table("name varchar", "user_id varchar");
        pipes.pipe("files: {path: landing/*}");
        pipes.land("joined.csv", "name,user_id\nAnn,a\nname,user_id\nBob,b\n");
        pipes.land("camel.jsonl", "{\"name\": \"Ann\", \"userId\": \"a\"}\n");
        assertThat(pipes.project().fails(goal))
                .contains("joined.csv:3: the row repeats the header", "no column reads 'userId'");

        pipes.pipe("files: {path: landing/bare.csv}, columns: {name: {from: 1}, user_id: {from: 2}}");
        pipes.land("bare.csv", "Ann,7\nBob,8\n");
        assertThat(pipes.project().fails(goal)).contains("bare.csv:1", "header: false");
        pipes.assertLanded("name");
    }
}
