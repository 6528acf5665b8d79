package dev.sqlwarehouse.dbt.deps;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** Fetches what a package's entry names. A failure is blamed on that entry. */
final class Downloads {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int MOST_MEGABYTES = 256;
    static final int MOST_BYTES = MOST_MEGABYTES << 20;

    private Downloads() {}

    static byte[] read(String url, Location entry) {
        try {
            if (!(URI.create(url).toURL().openConnection() instanceof HttpURLConnection connection)) {
                throw new WarehouseException(entry, url + " is no web address", "use local: for a folder");
            }
            connection.setConnectTimeout((int) PATIENCE.toMillis());
            connection.setReadTimeout((int) PATIENCE.toMillis());
            if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
                throw new WarehouseException(
                        entry,
                        url + " answers with the status " + connection.getResponseCode(),
                        "check the package's name");
            }
            try (InputStream body = connection.getInputStream()) {
                byte[] bytes = body.readNBytes(MOST_BYTES + 1);
                refuseIfLarge(bytes.length, entry);
                return bytes;
            }
        } catch (IOException | IllegalArgumentException failure) {
            throw new WarehouseException(
                    entry,
                    "cannot fetch " + url + ": " + failure,
                    "check the network, or put the package in a folder and use local:");
        }
    }

    static void refuseIfLarge(long bytes, Location entry) {
        if (bytes > MOST_BYTES) {
            throw new WarehouseException(
                    entry,
                    "the package passes the limit of " + MOST_MEGABYTES + " MB",
                    "put it in a folder and use local:");
        }
    }

    /** Checks out a revision with the user's own Git, which has their credentials. Returns its commit. */
    static String checkOut(String repository, String revision, Path folder, Location entry) throws IOException {
        git(folder, entry, "init", "--quiet");
        git(folder, entry, "fetch", "--quiet", "--depth=1", "--", repository, revision);
        git(folder, entry, "checkout", "--quiet", "FETCH_HEAD");
        return git(folder, entry, "rev-parse", "HEAD");
    }

    private static String git(Path folder, Location entry, String... arguments) throws IOException {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment().put("GIT_TERMINAL_PROMPT", "0");
        Process git = builder.start();
        String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (exitCodeOf(git) != 0) {
            throw new WarehouseException(
                    entry,
                    "git " + arguments[0] + " failed: " + output,
                    "check the address, and name a branch, a tag or a whole commit id as the revision");
        }
        return output;
    }

    private static int exitCodeOf(Process process) throws IOException {
        try {
            return process.waitFor();
        } catch (InterruptedException stopped) {
            process.destroy();
            throw new IOException("git was interrupted", stopped);
        }
    }
}
