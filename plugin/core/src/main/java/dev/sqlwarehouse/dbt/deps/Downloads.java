package dev.sqlwarehouse.dbt.deps;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;

/** Fetches what a package's entry names. A failure is blamed on that entry. */
final class Downloads {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int MOST_MEGABYTES = 256;
    static final int MOST_BYTES = MOST_MEGABYTES << 20;

    private Downloads() {}

    static byte[] read(Address url, Location entry) {
        try {
            if (!(URI.create(url.withoutLogin()).toURL().openConnection() instanceof HttpURLConnection connection)) {
                throw new WarehouseException(entry, url + " is no web address", "use local: for a folder");
            }
            url.login().ifPresent(login -> connection.setRequestProperty("Authorization", basic(login)));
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
                    "cannot fetch " + url + ": " + url.maskIn(failure.toString()),
                    "check the network, or put the package in a folder and use local:");
        }
    }

    private static String basic(String login) {
        String pair = URLDecoder.decode(
                login.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8);
        return "Basic "
                + Base64.getEncoder()
                        .encodeToString((pair.contains(":") ? pair : pair + ":").getBytes(StandardCharsets.UTF_8));
    }

    static void refuseIfLarge(long bytes, Location entry) {
        if (bytes > MOST_BYTES) {
            throw new WarehouseException(
                    entry,
                    "the package passes the limit of " + MOST_MEGABYTES + " MB",
                    "put it in a folder and use local:");
        }
    }
}
