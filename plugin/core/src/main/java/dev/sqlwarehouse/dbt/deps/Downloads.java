package dev.sqlwarehouse.dbt.deps;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Fetches what a package's entry names. A failure is blamed on that entry. */
final class Downloads {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int MOST_MEGABYTES = 256;
    static final int MOST_BYTES = MOST_MEGABYTES << 20;

    private static final int ATTEMPTS = 4;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);

    private final Map<String, String> environment;

    Downloads(Map<String, String> environment) {
        this.environment = environment;
    }

    byte[] read(Address url, Location entry) {
        for (int attempt = 1; ; attempt++) {
            try {
                return readOnce(url, entry);
            } catch (IOException | IllegalArgumentException failure) {
                if (attempt == ATTEMPTS || failure instanceof IllegalArgumentException) {
                    throw new WarehouseException(
                            entry,
                            "cannot fetch " + url + ": " + url.maskIn(failure.toString()),
                            "check the network, or put the package in a folder and use local:");
                }
                LockSupport.parkNanos(FIRST_PAUSE.toNanos() << (2 * (attempt - 1)));
            }
        }
    }

    private Optional<String> variable(String name) {
        return Stream.of(name, name.toUpperCase(Locale.ROOT))
                .map(spelled -> environment.getOrDefault(spelled, ""))
                .filter(value -> !value.isBlank())
                .findFirst();
    }

    /** Follows the variables that dbt does. Without them, Java's own settings hold. */
    private URLConnection open(URI address) throws IOException {
        String host = String.valueOf(address.getHost());
        boolean direct = Stream.of(StringUtils.split(variable("no_proxy").orElse(""), ", "))
                .map(name -> name.replaceAll("^\\.|:\\d+$", ""))
                .anyMatch(name -> name.equals("*") || host.equals(name) || host.endsWith("." + name));
        Optional<Address> proxy = variable(address.getScheme() + "_proxy")
                .or(() -> variable("all_proxy"))
                .filter(unused -> !direct)
                .map(written -> new Address(written.contains("://") ? written : "http://" + written));
        if (proxy.isEmpty()) {
            return address.toURL().openConnection();
        }
        URI server = URI.create(proxy.get().withoutLogin());
        URLConnection connection = address.toURL()
                .openConnection(new Proxy(
                        server.getScheme().startsWith("socks") ? Proxy.Type.SOCKS : Proxy.Type.HTTP,
                        new InetSocketAddress(server.getHost(), server.getPort() < 0 ? 80 : server.getPort())));
        if (connection instanceof HttpURLConnection web && proxy.get().login().isPresent()) {
            String[] login = decoded(proxy.get().login().get()).split(":", 2);
            web.setAuthenticator(new Authenticator() {
                @Override
                protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                    return getRequestorType() == RequestorType.PROXY
                            ? new PasswordAuthentication(login[0], login[1].toCharArray())
                            : null;
                }
            });
        }
        return connection;
    }

    private byte[] readOnce(Address url, Location entry) throws IOException {
        if (!(open(URI.create(url.withoutLogin())) instanceof HttpURLConnection connection)) {
            throw new WarehouseException(entry, url + " is no web address", "use local: for a folder");
        }
        url.login().ifPresent(login -> connection.setRequestProperty("Authorization", basic(login)));
        connection.setConnectTimeout((int) PATIENCE.toMillis());
        connection.setReadTimeout((int) PATIENCE.toMillis());
        if (connection.getResponseCode() >= HttpURLConnection.HTTP_INTERNAL_ERROR
                || connection.getResponseCode() == 429) {
            throw new IOException("it answers with the status " + connection.getResponseCode());
        }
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
    }

    /** Returns the user and the password, with a colon between them. */
    private static String decoded(String login) {
        String pair = URLDecoder.decode(
                login.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8);
        return pair.contains(":") ? pair : pair + ":";
    }

    private static String basic(String login) {
        return "Basic " + Base64.getEncoder().encodeToString(decoded(login).getBytes(StandardCharsets.UTF_8));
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
