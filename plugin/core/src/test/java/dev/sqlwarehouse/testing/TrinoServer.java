package dev.sqlwarehouse.testing;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * One real Trino for all the tests of a JVM, which carry {@code @Tag("trino")} and keep apart by schema: the running one
 * that the system property {@code test.trino.url} names, else one in a child JVM.
 */
public final class TrinoServer {
    private static final OnDemand<TrinoServer> SHARED = new OnDemand<>("Trino", TrinoServer::start);

    // The test server fixes these at 4 and 2, which only adds work on tiny tables.
    private static final String ONE_TASK = "task_concurrency:" + (Boolean.getBoolean("benchmark.trino") ? 2 : 1)
            + ";task_min_writer_count:1;task_max_writer_count:1";

    /** Says whether the server has two workers, and each test a catalog of the kind that is deployed. */
    static final boolean DEPLOYED = Boolean.getBoolean("test.trino.deployed");

    /** Says whether it runs with the whole JIT and its usual planner. The tests' own settings slow scans, and so flatter a refresh. */
    public static final boolean FULL_SIZE = Boolean.getBoolean("benchmark.trino");

    private final String address;
    // Held for good, because the child ends when its input is closed, by the garbage collector too.
    private final BooleanSupplier starting;

    private TrinoServer(String address, BooleanSupplier starting) {
        this.address = address;
        this.starting = starting;
    }

    /** Aborts the test where no server can be had, or fails it under {@code -Dservers.required=true}. */
    public static TrinoServer get() {
        return SHARED.get();
    }

    private static TrinoServer start() {
        Optional<String> running = Loopback.addressIn("test.trino.url");
        if (running.isPresent()) {
            return new TrinoServer(running.get(), () -> false).whenReady("check test.trino.url");
        }
        int port = Loopback.freePort();
        return new TrinoServer(Loopback.HOST + ":" + port, TrinoProcess.start(port)::isAlive)
                .whenReady("see " + TrinoProcess.LOG);
    }

    private TrinoServer whenReady(String advice) {
        try {
            Loopback.await(memory(), "show schemas", starting);
            return this;
        } catch (SQLException failure) {
            throw new IllegalStateException(address + " does not answer; " + advice, failure);
        }
    }

    /** An empty Iceberg catalog of its own, with its files in {@code folder}. */
    public Server newCatalog(Path folder) {
        return DEPLOYED ? newCatalogIn(S3Server.get().newBucket()) : newCatalog(folder, newName());
    }

    private static String newName() {
        return "test_" + UUID.randomUUID().toString().replace("-", "");
    }

    /** A stored view names its catalog, so files that were written elsewhere need that name again. */
    public Server newCatalog(Path folder, String name) {
        try {
            Loopback.execute(memory(), "drop catalog if exists " + name);
            Loopback.execute(memory(), """
                    create catalog %s using iceberg with (
                      "iceberg.catalog.type" = 'TESTING_FILE_METASTORE', "hive.metastore.catalog.dir" = 'local:///warehouse',
                      "fs.local.enabled" = 'true', "local.location" = %s,
                      "iceberg.table-statistics-enabled" = '%3$s', "iceberg.expire-snapshots.min-retention" = '0s',
                      "iceberg.extended-statistics.collect-on-write" = 'false')""".formatted(name, literal(folder.toString()), FULL_SIZE));
        } catch (SQLException failure) {
            throw new IllegalStateException("cannot create a catalog", failure);
        }
        return catalog(name + "?sessionProperties=" + ONE_TASK);
    }

    /** An empty catalog as it is deployed: Iceberg's JDBC catalog in PostgreSQL, with its files in a bucket of MinIO's. */
    public Server newCatalogIn(String bucket) {
        String name = newName();
        Server database = PostgresServer.get().newDatabase();
        try {
            Loopback.execute(database, """
                create table iceberg_namespace_properties (catalog_name text, namespace text, property_key text, property_value text,
                    primary key (catalog_name, namespace, property_key));
                create table iceberg_tables (catalog_name text, table_namespace text, table_name text, metadata_location text,
                    previous_metadata_location text, iceberg_type text, primary key (catalog_name, table_namespace, table_name))""");
            Loopback.execute(memory(), """
                create catalog %s using iceberg with (
                    "iceberg.catalog.type" = 'jdbc', "iceberg.jdbc-catalog.catalog-name" = 'lake', "iceberg.jdbc-catalog.schema-version" = 'V1',
                    "iceberg.jdbc-catalog.driver-class" = 'org.postgresql.Driver', "iceberg.jdbc-catalog.connection-url" = %s,
                    "iceberg.jdbc-catalog.connection-user" = %s, "iceberg.jdbc-catalog.connection-password" = %s,
                    "iceberg.jdbc-catalog.default-warehouse-dir" = 's3://%s/warehouse',
                    "fs.s3.enabled" = 'true', "s3.endpoint" = '%s', "s3.region" = 'us-east-1', "s3.path-style-access" = 'true',
                    "s3.aws-access-key" = '%s', "s3.aws-secret-key" = '%s', "iceberg.add-files-procedure.enabled" = 'true',
                    "iceberg.expire-snapshots.min-retention" = '0s', "iceberg.extended-statistics.collect-on-write" = 'false')""".formatted(
                            name,
                            literal(database.url()),
                            literal(database.user()),
                            literal(database.password()),
                            bucket,
                            S3Server.get().endpoint(),
                            S3Server.KEY_ID,
                            S3Server.SECRET));
        } catch (SQLException failure) {
            throw new IllegalStateException("cannot create a catalog", failure);
        }
        return catalog(name + "?sessionProperties=" + ONE_TASK);
    }

    /** Returns the rows that each statement which the server still lists has read, by its id. */
    public Map<String, Long> rowsRead() {
        String list = queries("");
        return Pattern.compile("(?s)\\{\"queryId\":\"(\\w+)\",\"session\".*?\"processedInputPositions\":(\\d+)")
                .matcher(list)
                .results()
                .collect(toMap(found -> found.group(1), found -> Long.valueOf(found.group(2))));
    }

    /** Returns the ids of a user's statements that have failed or were cancelled in the last few seconds. */
    public List<String> recentFailuresOf(String user) {
        return Pattern.compile("(?s)\\{\"queryId\":\"(\\w+)\",\"session\".*?\"user\":\"([^\"]*)")
                .matcher(queries("?state=FAILED"))
                .results()
                .filter(found -> found.group(2).equals(user))
                .map(found -> found.group(1))
                .toList();
    }

    private String queries(String filter) {
        try {
            URLConnection request = URI.create("http://" + address + "/v1/query" + filter)
                    .toURL()
                    .openConnection();
            request.setRequestProperty("X-Trino-User", "warehouse");
            try (InputStream body = request.getInputStream()) {
                return new String(body.readAllBytes(), StandardCharsets.UTF_8);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The memory connector, which lacks MERGE and DELETE, for testing refusals. */
    public Server memory() {
        return catalog("memory");
    }

    private Server catalog(String name) {
        return new Server("jdbc:trino://" + address + "/" + name, "warehouse", "");
    }
}
