package dev.sqlwarehouse.testing;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** A hub of dbt packages on the loopback interface. */
public final class PackageHub implements AutoCloseable {
    private final HttpServer server;
    private final Map<String, byte[]> bodies = new ConcurrentHashMap<>();
    private final Map<String, List<String>> versions = new HashMap<>();

    private final List<String> logins = new CopyOnWriteArrayList<>();

    private final AtomicBoolean busy = new AtomicBoolean();

    public PackageHub() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getAllByName(Loopback.HOST)[0], 0), 0);
        server.createContext("/", exchange -> {
            logins.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
            byte[] body = bodies.get(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(busy.getAndSet(false) ? 503 : body == null ? 404 : 200, 0);
            exchange.getResponseBody().write(body == null ? new byte[0] : body);
            exchange.close();
        });
        server.start();
    }

    public String url() {
        return "http://" + Loopback.HOST + ":" + server.getAddress().getPort();
    }

    /** The Authorization header of each request so far. */
    public List<String> logins() {
        return logins;
    }

    /** Leaves every version of a package out of the listing that the next {@link #publish} writes. */
    public void withdraw(String name) {
        versions.remove(name);
    }

    /** Adds {@code acme/NAME}, whose macro {@code version} prints the version, with any more files. */
    public void publish(String name, String version, Map<String, String> more) throws IOException {
        publish(name, version, more, "[]");
    }

    public void failOnce() {
        busy.set(true);
    }

    /** {@code dbtVersions} is the JSON list of its bounds on dbt's version. */
    public void publish(String name, String version, Map<String, String> more, String dbtVersions) throws IOException {
        Map<String, String> files = new HashMap<>(more);
        files.put("dbt_project.yml", "name: " + name);
        files.put("macros/version.sql", "{% macro version() %}" + version + "{% endmacro %}");
        var archive = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(archive))) {
            for (Map.Entry<String, String> file : files.entrySet()) {
                byte[] bytes = file.getValue().getBytes(StandardCharsets.UTF_8);
                var entry = new TarArchiveEntry(name + "-" + version + "/" + file.getKey());
                entry.setSize(bytes.length);
                tar.putArchiveEntry(entry);
                tar.write(bytes);
                tar.closeArchiveEntry();
            }
        }
        bodies.put("/" + name + "/" + version, archive.toByteArray());
        List<String> all = versions.computeIfAbsent(name, unused -> new ArrayList<>());
        all.add("\"%1$s\": {\"downloads\": {\"tarball\": \"%2$s/%3$s/%1$s\"}, \"require_dbt_version\": %4$s}"
                .formatted(version, url(), name, dbtVersions));
        bodies.put(
                "/api/v1/acme/" + name + ".json",
                ("{\"versions\": {" + String.join(", ", all) + "}}").getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
