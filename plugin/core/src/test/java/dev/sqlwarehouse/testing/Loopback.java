package dev.sqlwarehouse.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Servers on this machine's loopback interface, the only ones that tests talk to. */
final class Loopback {
    static final String HOST = "127.0.0.1";

    private static final Duration LONGEST_START = Duration.ofMinutes(3);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private Loopback() {}

    static int freePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getAllByName(HOST)[0])) {
            return socket.getLocalPort();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The host and port of the running server whose JDBC URL is in this system property. */
    static Optional<String> addressIn(String property) {
        return Optional.ofNullable(System.getProperty(property))
                .filter(url -> !url.isBlank())
                .map(url -> {
                    URI uri = URI.create(url.replaceFirst("^jdbc:", ""));
                    if (uri.getPort() < 0
                            || !Set.of(HOST, "localhost", "[::1]").contains(String.valueOf(uri.getHost()))) {
                        throw new IllegalArgumentException(
                                property + " must be a JDBC URL with a loopback host and a port");
                    }
                    return uri.getHost() + ":" + uri.getPort();
                });
    }

    static void execute(Server server, String sql) throws SQLException {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Repeats the statement until it succeeds, for as long as the server may still be starting. */
    static void await(Server server, String sql, BooleanSupplier mayStillStart) throws SQLException {
        long deadline = System.nanoTime() + LONGEST_START.toNanos();
        while (true) {
            try {
                execute(server, sql);
                return;
            } catch (SQLException notYet) {
                if (!mayStillStart.getAsBoolean() || System.nanoTime() - deadline > 0) {
                    throw notYet;
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
