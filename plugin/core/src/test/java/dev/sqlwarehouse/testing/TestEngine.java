package dev.sqlwarehouse.testing;

import java.nio.file.Path;

/** The engines that tests run on. */
public enum TestEngine {
    DUCKDB,
    POSTGRES,
    TRINO;

    // Tests run side by side on tiny tables, where more threads and large blocks only cost time.
    private static final String SMALL = ";threads=1;default_block_size=16384";

    /** An empty database, with whatever files it has in {@code folder}. */
    public Server newDatabase(Path folder) {
        return switch (this) {
            case DUCKDB -> new Server("jdbc:duckdb:" + folder.resolve("warehouse.duckdb") + SMALL, "", "");
            case POSTGRES -> PostgresServer.get().newDatabase();
            case TRINO -> TrinoServer.get().newCatalog(folder);
        };
    }

    /** The same with the engine's default settings, for benchmarks. */
    public Server newFullSizeDatabase(Path folder) {
        Server small = newDatabase(folder);
        return new Server(small.url().replace(SMALL, ""), small.user(), small.password());
    }
}
