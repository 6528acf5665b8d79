package dev.sqlwarehouse.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * One real PostgreSQL for all the tests of a JVM, which carry {@code @Tag("postgres")}: the running one that the system
 * property {@code test.postgres.url} names, else a container, else a cluster made with the machine's own binaries.
 */
public final class PostgresServer {
    static final String USER = "warehouse";
    static final String PASSWORD = "test-password";
    static final List<String> SETTINGS =
            List.of("fsync=off", "full_page_writes=off", "max_connections=200", "jit=off", "synchronous_commit=off");

    private static final OnDemand<PostgresServer> SHARED = new OnDemand<>("PostgreSQL", PostgresServer::start);

    private static final OnDemand<PostgresServer> OF_APPLICATIONS =
            new OnDemand<>("PostgreSQL", PostgresServer::launchLogical);

    private final String address;
    private final Optional<Runnable> restart;

    private PostgresServer(String address, Optional<Runnable> restart) {
        this.address = address;
        this.restart = restart;
        awaitConnections();
    }

    /** Aborts the test where no server can be had, or fails it under {@code -Dservers.required=true}. */
    public static PostgresServer get() {
        return SHARED.get();
    }

    private static PostgresServer start() {
        Optional<String> running = Loopback.addressIn("test.postgres.url");
        if (running.isPresent()) {
            return new PostgresServer(running.get(), Optional.empty());
        }
        return launch();
    }

    private static PostgresServer launch() {
        int port = Loopback.freePort();
        Runnable restart = PostgresContainer.isPossible()
                ? PostgresContainer.start(port)::restart
                : PostgresCluster.start(port)::restart;
        return new PostgresServer(Loopback.HOST + ":" + port, Optional.of(restart));
    }

    /** An empty database of its own, reached as a superuser with a password. */
    public Server newDatabase() {
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        try {
            Loopback.execute(database("postgres"), "create database " + name);
        } catch (SQLException failure) {
            throw new IllegalStateException("cannot create a database", failure);
        }
        return database(name);
    }

    /** Returns a server for applications' tables, with {@code wal_level=logical}. A new slot on the usual one would wait for every test's transactions. */
    public static PostgresServer ofApplications() {
        return OF_APPLICATIONS.get();
    }

    private static PostgresServer launchLogical() {
        PostgresServer server = launch();
        try {
            for (String setting :
                    List.of("wal_level = logical", "max_replication_slots = 200", "wal_writer_delay = 10")) {
                Loopback.execute(server.database("postgres"), "alter system set " + setting);
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
        server.restart();
        return server;
    }

    /** A server that no other test uses, so that it can be restarted. */
    public static PostgresServer ofItsOwn() {
        return new OnDemand<>("PostgreSQL", PostgresServer::launch).get();
    }

    /** Turns TLS on, for a server {@link #ofItsOwn}. The user named in {@code client} then logs in by that certificate alone. */
    public void serveTls(Certificate own, Certificate client, String user) throws IOException, SQLException {
        Server admin = database("postgres");
        // The server writes the files itself, so that they are its own wherever it runs. A key must be private.
        Map<String, String> files = Map.of(
                "server.crt", Files.readString(own.pem()),
                "server.key", Files.readString(own.key()),
                "clients.crt", Files.readString(client.pem()),
                "pg_hba.conf", "hostssl all " + user + " all cert\nhost all all all md5\nlocal all all trust");
        for (Map.Entry<String, String> file : files.entrySet()) {
            Loopback.execute(
                    admin,
                    "copy (select string_to_table('%s', chr(10))) to program 'umask 077; cat > %s'"
                            .formatted(file.getValue(), file.getKey()));
        }
        Loopback.execute(admin, "alter system set ssl = on");
        Loopback.execute(admin, "alter system set ssl_ca_file = 'clients.crt'");
        restart();
    }

    /** Ends every connection, and returns when the same address answers again. */
    public void restart() {
        restart.orElseThrow().run();
        awaitConnections();
    }

    private void awaitConnections() {
        try {
            Loopback.await(database("postgres"), "select 1", restart::isPresent);
        } catch (SQLException failure) {
            throw new IllegalStateException(address + " does not answer: " + failure.getMessage(), failure);
        }
    }

    private Server database(String name) {
        return new Server("jdbc:postgresql://" + address + "/" + name, USER, PASSWORD);
    }
}
