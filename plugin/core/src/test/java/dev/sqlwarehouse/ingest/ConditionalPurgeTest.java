package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sqlwarehouse.testing.PipeProject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An object that is replaced between the last check and the delete survives, on a store that deletes on a condition. */
class ConditionalPurgeTest {
    private static final String CONTENT = "id\n1\n";
    private static final String LISTING = """
            <ListBucketResult><Contents><Key>a.csv</Key><Size>5</Size><ETag>"loaded"</ETag>
            <LastModified>2020-01-01T00:00:00Z</LastModified></Contents></ListBucketResult>""";

    private final AtomicBoolean deleted = new AtomicBoolean();

    @Test
    void anObjectThatIsReplacedAfterItsCheckIsKept(@TempDir Path folder) throws IOException {
        assertThat(purge(folder, "\"newer\"")).contains("changed after it was loaded");
        assertThat(deleted).isFalse();
    }

    @Test
    @Tag("slow")
    void aPurgeNeedsNoRightToListVersions(@TempDir Path folder) throws IOException {
        assertThat(purge(folder, "\"loaded\"")).contains("1 purged");
        assertThat(deleted).isTrue();
    }

    private String purge(Path folder, String etagAtDelete) throws IOException {
        HttpServer store = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        store.createContext("/", exchange -> answer(exchange, etagAtDelete));
        store.start();
        try {
            PipeProject pipes = PipeProject.onDuckDb(folder);
            pipes.table("id integer");
            pipes.pipe(
                    "files: {path: 's3://drop/*.csv', after_load: purge, endpoint: 'http://%s:%s', path_style: true, access_key_id: some-id, secret_access_key: some-key}"
                            .formatted("127.0.0.1", store.getAddress().getPort()));

            String output = pipes.purge();
            pipes.assertLanded("id", "1");
            return output;
        } finally {
            store.stop(0);
        }
    }

    private void answer(HttpExchange exchange, String etagAtDelete) throws IOException {
        try (exchange) {
            if (String.valueOf(exchange.getRequestURI().getQuery()).contains("versions")) {
                exchange.sendResponseHeaders(403, -1);
                return;
            }
            switch (exchange.getRequestMethod()) {
                case "HEAD" -> exchange.sendResponseHeaders(200, -1);
                case "DELETE" -> {
                    String condition = exchange.getRequestHeaders().getFirst("If-Match");
                    deleted.set(condition == null || condition.equals(etagAtDelete));
                    exchange.getResponseHeaders().set("x-amz-version-id", "marker");
                    exchange.sendResponseHeaders(deleted.get() ? 204 : 412, -1);
                }
                default -> {
                    byte[] body = (exchange.getRequestURI().getPath().endsWith(".csv") ? CONTENT : LISTING)
                            .getBytes(StandardCharsets.UTF_8);
                    exchange.sendResponseHeaders(200, body.length);
                    exchange.getResponseBody().write(body);
                }
            }
        }
    }
}
