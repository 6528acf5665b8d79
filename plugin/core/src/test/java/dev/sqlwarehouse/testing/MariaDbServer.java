package dev.sqlwarehouse.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** One real MariaDB for all the tests of a JVM, which carry {@code @Tag("mariadb")}. */
public final class MariaDbServer {
    private static final String USER = "application";
    private static final String PASSWORD = "maria-password";
    private static final OnDemand<MariaDbServer> SHARED = new OnDemand<>("MariaDB", MariaDbServer::launch);

    private final int port;

    private MariaDbServer(int port) {
        this.port = port;
    }

    public static MariaDbServer get() {
        return SHARED.get();
    }

    private static MariaDbServer launch() {
        var server = new MariaDbServer(Loopback.freePort());
        try {
            Path home = Files.createTempDirectory(
                    Files.createDirectories(
                            Path.of(System.getProperty("basedir", ""), "target").toAbsolutePath()),
                    "mariadb-data");
            Path login = Files.writeString(
                    home.resolve("login.sql"),
                    "grant all on *.* to %s@'%s' identified by '%s' with grant option;%n"
                            .formatted(USER, Loopback.HOST, PASSWORD));
            List<String> options = List.of(
                    "--no-defaults",
                    "--datadir=" + home.resolve("data"),
                    "--user=" + System.getProperty("user.name"),
                    "--innodb-log-file-size=8M",
                    "--innodb-flush-log-at-trx-commit=0",
                    "--skip-name-resolve");
            Programs.run(
                    home,
                    Stream.concat(
                                    Stream.concat(Stream.of(program("mariadb-install-db")), options.stream()),
                                    Stream.of("--skip-test-db"))
                            .toList());
            List<String> command = new ArrayList<>(List.of(program("mariadbd")));
            command.addAll(options);
            command.addAll(List.of(
                    "--bind-address=" + Loopback.HOST,
                    "--port=" + server.port,
                    "--socket=socket",
                    "--character-set-server=utf8mb4",
                    "--default-time-zone=+05:30",
                    "--init-file=" + login));
            Process process = ChildServer.start("mariadb", new ProcessBuilder(command), server.port);
            Loopback.await(server.database(""), "select 1", process::isAlive);
            return server;
        } catch (IOException | SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static String program(String name) {
        return Programs.find(name, Stream.concat(Programs.searchPath(), Stream.of(Path.of("/usr/sbin"))))
                .orElseThrow(() -> new OnDemand.Unavailable("install MariaDB (apt install mariadb-server)"))
                .toString();
    }

    /** An empty database of its own, reached with every privilege. */
    public Server newDatabase() {
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        try {
            Loopback.execute(database(""), "create database " + name);
        } catch (SQLException failure) {
            throw new IllegalStateException("cannot create a database", failure);
        }
        return database(name);
    }

    private Server database(String name) {
        return new Server(
                "jdbc:mariadb://" + Loopback.HOST + ":" + port + "/" + name + "?allowMultiQueries=true",
                USER,
                PASSWORD);
    }
}
