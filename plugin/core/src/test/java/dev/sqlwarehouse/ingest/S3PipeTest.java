package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.sqlwarehouse.testing.ChildRun;
import dev.sqlwarehouse.testing.PipeProject;
import dev.sqlwarehouse.testing.S3Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("s3")
class S3PipeTest {
    private static final String KEYS = "access_key_id: " + S3Server.KEY_ID + ", secret_access_key: " + S3Server.SECRET;

    private S3Server server;
    private String bucket;
    private PipeProject pipes;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = S3Server.get();
        bucket = server.newBucket();
        pipes = PipeProject.onDuckDb(folder);
        pipes.table("id integer");
        put("in/a b+ü.csv", "id\n1\n");
    }

    private void put(String key, String text) {
        server.put(bucket, key, text.getBytes(StandardCharsets.UTF_8));
    }

    private void pipe(String path, String keys) {
        pipes.pipe("files: {path: 's3://%s/%s', endpoint: '%s', path_style: true, %s}"
                .formatted(bucket, path, server.endpoint(), keys));
    }

    @Test
    void loadsEachObjectOnceAndRefusesAChangedOne() throws IOException {
        Path parquet = pipes.project().folder().resolve("c.parquet");
        pipes.project().sql("copy (select 3 as id) to '" + parquet + "'");
        server.put(bucket, "in/deep/b.jsonl.gz", PipeProject.gzip("{\"id\": 2}"));
        server.put(bucket, "in/c.parquet", Files.readAllBytes(parquet));
        put("in/_SUCCESS", "done");
        put("other/d.csv", "id\n9\n");
        pipe("in/**", KEYS);

        pipes.ingest();
        pipes.ingestWithoutWriting();
        put("in/a b+ü.csv", "id\n7\n");

        assertThat(pipes.refusal()).contains("s3://" + bucket + "/in/a b+ü.csv: the file has changed");
        pipes.assertLanded("id", "1", "2", "3");
    }

    @Test
    void purgesOnlyWhatIsLoaded() {
        put("in/bad.csv", "id\nbad\n");
        put("in/grows.csv", "id\n2\n");
        put("in/deep/c.csv", "id\n9\n");
        pipe("in/*.csv", KEYS + ", after_load: purge");
        pipes.project().beforeStatement(statement -> {
            if (statement.startsWith("insert") && statement.contains("_load_id")) {
                put("in/grows.csv", "id\n2\n3\n");
            }
        });

        assertThat(pipes.project().fails("ingest -Dwarehouse.allowPurge"))
                .contains("in/bad.csv:2", "grows.csv changed after it was loaded");

        pipes.assertLanded("id", "1", "2");
        assertThat(server.keys(bucket)).containsExactlyInAnyOrder("in/bad.csv", "in/grows.csv", "in/deep/c.csv");
    }

    @Test
    void objectThatIsOverwrittenDuringTheRunIsLeftForTheNext() {
        pipe("in/", KEYS);
        pipes.project().beforeStatement(statement -> {
            if (statement.contains("__part")) {
                put("in/a b+ü.csv", "id\n2\n");
            }
        });

        assertThat(pipes.ingest()).contains("left for the next run");
        pipes.ingest();
        pipes.assertLanded("id", "2");
    }

    @Test
    void bucketMayBePartOfTheHostName() throws IOException {
        String endpoint = server.endpoint().replace("127.0.0.1", S3Server.DOMAIN);
        pipes.pipe("files: {path: 's3://%s/in/*', endpoint: '%s', %s}".formatted(bucket, endpoint, KEYS));
        // The only name that resolves, so a path-style request would fail.
        pipes.project().write("./hosts", "127.0.0.1 " + bucket + "." + S3Server.DOMAIN + "\n");

        ChildRun.succeeds(
                pipes.project(),
                "ingest",
                "-Djdk.net.hosts.file=" + pipes.project().file("./hosts"));

        pipes.assertLanded("id", "1");
    }

    @Test
    void credentialsComeFromAProfileOrTheEnvironment() {
        pipe("in/*", "region: us-east-1");
        assertThat(pipes.refusal()).contains("pipes/p.yml:2", "no credentials");

        pipes.project()
                .write(
                        "./.aws/credentials",
                        "[lake]\naws_access_key_id = %s\naws_secret_access_key = %s\n"
                                .formatted(S3Server.KEY_ID, S3Server.SECRET));
        pipes.project().setEnvironment("HOME", pipes.project().folder().toString());
        pipes.project().setEnvironment("AWS_PROFILE", "lake");
        pipes.ingest();

        pipes.project().setEnvironment("AWS_ACCESS_KEY_ID", S3Server.KEY_ID);
        pipes.project().setEnvironment("AWS_SECRET_ACCESS_KEY", "mistyped-secret");
        assertThat(pipes.refusal())
                .contains("cannot list s3://" + bucket, "credentials")
                .doesNotContain("mistyped-secret");

        pipes.project().setEnvironment("AWS_SECRET_ACCESS_KEY", S3Server.SECRET);
        put("in/leak.csv", "id\n" + S3Server.SECRET + "\n");
        assertThat(pipes.refusal()).contains("leak.csv:2").doesNotContain(S3Server.SECRET);
        pipes.assertLanded("id", "1");
    }

    @Test
    void aMovedObjectIsTheSameAndACopyIsRefused() {
        pipe("**/*.csv", KEYS + ", after_load: purge");
        pipes.ingest();
        put("done/a.csv", "id\n1\n");
        assertThat(pipes.refusal()).contains("done/a.csv", "on_duplicate");
        server.delete(bucket, "in/a b+ü.csv");

        assertThat(pipes.purge()).contains("1 file only moved", "1 purged");
        pipes.assertLanded("id", "1");
    }

    @Test
    void anExportAppearsInTheBucketAndItsSecretNowhere() throws IOException {
        pipes.project()
                .write(
                        "models/m.sql",
                        "<@config materialized='dynamic' export={'path': 's3://%s/out/m.parquet', 'endpoint': '%s', 'path_style': true, 'access_key_id': '%s', 'secret_access_key': env_var('KEY')}/> select 7 as id"
                                .formatted(bucket, server.endpoint(), S3Server.KEY_ID));
        pipes.project().setEnvironment("KEY", "wrong-secret");
        assertThat(pipes.project().fails("run"))
                .contains("models/m.sql:1: cannot export to s3://")
                .doesNotContain("wrong-secret");
        pipes.project().setEnvironment("KEY", S3Server.SECRET);

        assertThat(pipes.project().succeeds("run")).contains("exported 1 row");
        assertThat(pipes.project().succeeds("run")).doesNotContain("exported");
        server.delete(bucket, "out/m.parquet");
        pipes.project().succeeds("run");
        assertThat(pipes.project().fails("run -Dwarehouse.schema=dev"))
                .contains("is the export of the schema warehouse.analytics");

        assertThat(pipes.project().read("./target/warehouse/manifest.json")).doesNotContain(S3Server.SECRET);
        pipe("out/*.parquet", "access_key_id: %s, secret_access_key: %s".formatted(S3Server.KEY_ID, S3Server.SECRET));
        pipes.ingest();
        pipes.assertLanded("id", "7");
    }

    @Test
    void aLoginThatMayOnlyWriteReplacesItsOwnExportAndNoOthers() throws IOException {
        var uploads = new AtomicInteger();
        HttpServer writeOnly = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        writeOnly.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            boolean exists = uploads.get() > 0 && exchange.getRequestHeaders().containsKey("If-None-Match");
            int status = !exchange.getRequestMethod().equals("PUT") ? 403 : exists ? 412 : 200;
            uploads.addAndGet(status == 200 ? 1 : 0);
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        writeOnly.start();
        try {
            pipes.project()
                    .write(
                            "models/m.sql",
                            "<@config materialized='table' export={'path': 's3://drop/m.csv', 'endpoint': 'http://127.0.0.1:%d', 'path_style': true, 'access_key_id': 'id', 'secret_access_key': 'a-secret'}/> select 7 as id"
                                    .formatted(writeOnly.getAddress().getPort()));
            pipes.project().succeeds("run");
            pipes.project().succeeds("run");
            assertThat(pipes.project().fails("run -Dwarehouse.schema=dev")).contains("may not read whose export it is");
            assertThat(uploads).hasValue(2);
            pipes.project().succeeds("run -Dwarehouse.schema=dev -Dadopt");
            assertThat(uploads).hasValue(3);
        } finally {
            writeOnly.stop(0);
        }
    }
}
