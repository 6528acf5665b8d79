package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.PipeProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No value is rounded or misread on its way through a pipe, and no bad record is dropped. */
class PipeFormatsTest {
    private static final String ALL = "files: {path: landing/*}";

    private PipeProject pipes;

    @BeforeEach
    void start(@TempDir Path folder) {
        pipes = PipeProject.onDuckDb(folder);
        pipes.table("id integer", "name varchar");
        pipes.pipe(ALL);
    }

    @Test
    void formatsShareALoad() {
        pipes.land("a.csv", "\uFEFFName;ID;unused\r\n\"two\nlines\";1;x\r\n\"\";2;x\r\n");
        pipes.land("b.csv.gz", PipeProject.gzip("id,name\n3,\n"));
        pipes.land("c.jsonl", "\uFEFF{\"ID\": 4, \"name\": \"抖音😀\"}\r\n\n{\"id\": \"5\"}");
        pipes.land("d.ndjson.gz", PipeProject.gzip("{\"id\": 6, \"name\": 1.10}\n"));
        pipes.project().sql("copy (select 7 as id, encode('ü') as name) to '" + pipes.file("e.parquet") + "'");

        assertThat(pipes.ingest()).contains("5 files loaded");

        pipes.assertLanded(
                "id, name, _position, _load_id",
                "1|two\nlines|2|1",
                "2||4|1",
                "3|NULL|2|1",
                "4|抖音😀|1|1",
                "5|NULL|3|1",
                "6|1.10|1|1",
                "7|ü|1|1");
    }

    @Test
    void jsonPathsReachNestedValues() {
        pipes.table(
                "id bigint",
                "price decimal(30,10)",
                "tags varchar",
                "whole json",
                "seen timestamp",
                "ingest_time timestamp");
        pipes.pipe(
                ALL
                        + ", columns: {id: {from: $.user.id}, price: {from: '$.items[1].price'}, whole: {from: $}, seen: {epoch: millis}, ingest_time: {metadata: loaded_at}}");
        String record =
                "{\"user\": {\"id\": 9007199254740993}, \"items\": [{}, {\"price\": 12345678901234567890.0123456789}], \"tags\": [1.50, \"a\"], \"seen\": 1704067200123}";
        pipes.land("a.jsonl", "\uFEFF" + record);

        pipes.ingest();

        pipes.assertLanded(
                "id, price, tags, whole, seen, ingest_time = _loaded_at",
                "9007199254740993|12345678901234567890.0123456789|[1.50, \"a\"]|" + record
                        + "|2024-01-01 00:00:00.123|true");
    }

    @Test
    void parquetKeepsItsValues() throws IOException {
        pipes.table(
                "amount decimal(38,10)", "ratio double", "seen timestamp", "day date", "tags varchar", "ok boolean");
        pipes.pipe("files: {path: landing/**/*.parquet}");
        pipes.land("day=1999-01-01/ignored.txt", "");
        Path file = pipes.file("day=1999-01-01/a.parquet");
        pipes.project()
                .sql("copy (select 1234567890123456789012345678.0123456789 as amount, 0.1::double + 0.2 as ratio,"
                        + " timestamptz '2024-01-01 08:00:00.5+08' as seen, date '2024-02-29' as day, ['a'] as tags, true as ok) to '"
                        + file + "'");
        Files.move(file, file.resolveSibling("[1].parquet"));

        pipes.ingest();

        pipes.assertLanded(
                "amount, ratio, seen, day, tags, ok",
                "1234567890123456789012345678.0123456789|0.30000000000000004|2024-01-01 00:00:00.5|2024-02-29|[\"a\"]|true");
    }

    @Test
    @Tag("slow")
    void parquetThatFailsFarInLandsNothing() {
        pipes.land("_", "");
        pipes.project()
                .sql(
                        "copy (select i as id, case when i = 290000 then '\\xFF'::blob else 'a'::blob end as name from range(300000) as r(i)) to '"
                                + pipes.file("a.parquet") + "'");

        assertThat(pipes.refusal()).contains("landing/a.parquet:290001", "is binary");
        pipes.assertLanded("id");
    }

    @Test
    void fileWithoutHeaderMapsByPosition() {
        pipes.table("cost decimal(8,2)", "day date");
        pipes.pipe(
                "files: {path: landing/*, format: csv, header: false, delimiter: ';', decimal_separator: ',', date_format: dd/MM/yyyy, null_values: [n/a]}, columns: {cost: {from: 3}, day: {from: 1}}");
        pipes.land("export", "01/02/2024;x;1.234,50\n02/02/2024;x;n/a\n");

        pipes.ingest();

        pipes.assertLanded("day, cost", "2024-02-01|1234.50", "2024-02-02|NULL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            decimal(8,2) | a.csv   | k,v~1,1.005             | a.csv:2   | would be rounded
            integer      | a.csv   | k,v~1,3000000000        | a.csv:2   | out of range
            varchar(2)   | a.csv   | k,v~1,abc               | a.csv:2   | too long
            date         | a.csv   | k,v~1,01/02/2024        | a.csv:2   | date_format
            double       | a.csv   | k,v~1,"1,234"           | a.csv:2   | decimal_separator
            double       | a.csv   | k;v~1;1.234             | a.csv:2   | decimal_separator
            uuid         | a.csv   | k,v~1,nonsense          | a.csv:2   | not a valid uuid
            json         | a.csv   | k,v~1,{                 | a.csv:2   | not a valid json
            integer      | a.csv   | k,v~1,2~1,2,3~1,2       | a.csv:3   | 3 fields
            integer      | a.csv   | k,v~1,2~1,2~Total,4     | a.csv:4   | skip_footer
            varchar      | a.csv   | k,v~1,"open             | a.csv:2   | never closes
            integer      | a.csv   | k,value~1,2             | a.csv:1   | no field for v
            integer      | a.csv   | k,v,v~1,2,3             | a.csv:1   | repeats
            integer      | a.jsonl | {"v": 1}~{"v": 1        | a.jsonl:2 | not JSON
            integer      | a.jsonl | {"v": 1} {"v": 2}       | a.jsonl:1 | more follows
            integer      | a.jsonl | {"v": 1, "v": 2}        | a.jsonl:1 | repeats the key
            integer      | a.jsonl | [[{"v": 1}]]            | a.jsonl:1 | none of the table's columns
            varchar      | a.jsonl | {"v": "\\ud83d"}        | a.jsonl:1 | surrogate
            integer      | a.xlsx  | k,v                     | a.xlsx    | set format
            """)
    void badRecordFailsWithItsPlace(String type, String file, String lines, String place, String cause) {
        pipes.table("k integer", "v " + type);
        pipes.land(file, lines.replace('~', '\n'));

        assertThat(pipes.refusal()).contains("landing/" + place + ": ", cause);
        pipes.assertLanded("v");
    }

    @Test
    void badRecordsAreQuarantinedOnceWithTheirText() {
        pipes.pipe(ALL + ", on_error: quarantine");
        pipes.land("a.csv", "id,name\n1,a\nx,\"b,c\"\n2,b,extra\n3,c\n");
        pipes.land("b.jsonl", new byte[] {(byte) 0xff, '\n', '{', '"', 'i', 'd', '"', ':', '4', '}'});

        assertThat(pipes.ingest()).contains("quarantined 3 bad records in raw.t__quarantine");
        pipes.land("c.jsonl", "nonsense");
        pipes.ingest();
        pipes.ingestWithoutWriting();

        pipes.assertLanded("id", "1", "3", "4");
        pipes.assertQuarantined(
                "_origin, _position, _record, left(_reason, 22)",
                "landing/a.csv|3|x,\"b,c\"|'x' in column id is no",
                "landing/a.csv|4|2,b,extra|the row has 3 fields, ",
                "landing/b.jsonl|1|base64:/w==|the record is not vali",
                "landing/c.jsonl|1|nonsense|the record is not JSON");
    }

    @Test
    void footerIsSkippedOrReadOnlyWhenAsked() {
        pipes.table("name varchar", "id integer");
        pipes.pipe("files: {path: landing/a.csv, skip_footer: true}");
        pipes.land("a.csv", "name,id\na,1\nb,2\nTotal,3\n");
        assertThat(pipes.ingest()).contains("skipped 1 total from line 4");

        pipes.pipe("files: {path: landing/b.csv, skip_footer: false}");
        pipes.land("b.csv", "name,id\nc,4\nd,5\nTotal,9\n");
        pipes.ingest();

        pipes.assertLanded("id", "1", "2", "4", "5", "9");
    }

    @Test
    void columnThatAnOlderFileLacksIsNull() {
        pipes.land("a.csv", "id\n1\n");

        assertThat(pipes.ingest()).contains("no field for name");
        pipes.assertLanded("id, name", "1|NULL");
    }

    @Test
    void tableThatIsNarrowerThanDeclaredIsWidened() {
        pipes.table("v decimal(8,2)");
        pipes.ingest();
        pipes.table("v decimal(8,4)");
        pipes.land("a.csv", "v\n1.2345\n");

        pipes.ingest();

        pipes.assertLanded("v", "1.2345");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            files: {path: a, after_load: purg}                  | purge
            files: {path: a, min_ag: 1s}                        | min_age
            files: {path: 'oss://b/a'}                          | s3://
            files: {path: a, region: x}                         | only to a path that starts with s3://
            on_error: fail                                      | either 'files'
            kafka: {topic: t}                                   | bootstrap_servers
            files: {path: a}, columns: {id: {from: a, value: b}} | exactly one
            files: {path: a}, columns: {nmae: {from: a}}        | 'name'
            files: {path: a}, columns: {id: {value: one}}       | not a number
            """)
    void mistakeInThePipeNamesItsLine(String keys, String message) {
        pipes.pipe(keys);

        assertThat(pipes.refusal()).contains("pipes/p.yml:2", message);
    }

    @Test
    void columnNeedsAType() {
        pipes.project()
                .write("models/sources.yml", "sources:\n- {name: raw, tables: [{name: t, columns: [{name: id}]}]}");

        assertThat(pipes.refusal()).contains("sources.yml:2", "no data_type");
    }
}
