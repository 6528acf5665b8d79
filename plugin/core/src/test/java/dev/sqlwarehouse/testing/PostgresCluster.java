package dev.sqlwarehouse.testing;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A throw-away PostgreSQL cluster in a temporary directory, stopped and deleted when the JVM ends. */
final class PostgresCluster {
    /** PostgreSQL refuses to run as root, which is who builds in many containers. */
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static final String STAND_IN_FOR_ROOT = "nobody";

    private final Path binaries;
    private final Path home;
    private final List<String> asOwner;

    private PostgresCluster(Path binaries, Path home, List<String> asOwner) {
        this.binaries = binaries;
        this.home = home;
        this.asOwner = asOwner;
    }

    static PostgresCluster start(int port) {
        Stream<Path> debian = Programs.installedIn("/usr/lib/postgresql").map(version -> version.resolve("bin"));
        Path initdb = Programs.find("initdb", Stream.concat(debian, Programs.searchPath()))
                .orElseThrow(() -> new OnDemand.Unavailable(
                        "start Docker, or install PostgreSQL (apt install postgresql) so that initdb can be found"));
        List<String> asOwner = ROOT ? List.of(runuser(), "-u", STAND_IN_FOR_ROOT, "--") : List.of();
        try {
            var cluster =
                    new PostgresCluster(initdb.getParent(), Files.createTempDirectory("warehouse-postgres"), asOwner);
            Runtime.getRuntime().addShutdownHook(new Thread(cluster::destroy));
            cluster.create(port);
            cluster.control("start", "--log=server.log");
            return cluster;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String runuser() {
        return Programs.find("runuser", Stream.concat(Programs.searchPath(), Stream.of(Path.of("/usr/sbin"))))
                .orElseThrow(() -> new OnDemand.Unavailable("run as another user than root, or install runuser"))
                .toString();
    }

    private void create(int port) throws IOException {
        Path password = Files.writeString(home.resolve("password"), PostgresServer.PASSWORD);
        if (ROOT) {
            var owner = home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(STAND_IN_FOR_ROOT);
            Files.setOwner(home, owner);
            Files.setOwner(password, owner);
        }
        run(
                "initdb",
                "--username=" + PostgresServer.USER,
                "--pwfile=password",
                // SCRAM would cost each of several thousand connections 4,096 hashes.
                "--auth=md5",
                "--encoding=UTF8",
                "--no-locale",
                "--no-sync");
        List<String> settings = new ArrayList<>(PostgresServer.SETTINGS);
        settings.addAll(
                List.of("port=" + port, "listen_addresses='" + Loopback.HOST + "'", "unix_socket_directories=''"));
        Files.write(home.resolve("data/postgresql.conf"), settings, APPEND);
    }

    void restart() {
        control("restart", "--log=server.log");
    }

    private void destroy() {
        if (Files.exists(home.resolve("data/postmaster.pid"))) {
            control("stop", "--mode=immediate");
        }
        try {
            // The tests' databases take half a minute to delete, and the build need not wait for that.
            new ProcessBuilder("rm", "-rf", home.toString()).start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void control(String action, String option) {
        run("pg_ctl", "--wait", option, action);
    }

    private void run(String program, String... arguments) {
        List<String> command = new ArrayList<>(asOwner);
        command.add(binaries.resolve(program).toString());
        command.add("--pgdata=" + home.resolve("data"));
        command.addAll(List.of(arguments));
        Programs.run(home, command);
    }
}
