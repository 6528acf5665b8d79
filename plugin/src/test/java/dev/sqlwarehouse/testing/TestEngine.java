package dev.sqlwarehouse.testing;

import java.nio.file.Path;

/** The engines that tests run on. */
public enum TestEngine {
    DUCKDB,
    POSTGRES,
    TRINO;

    /** An empty database, with whatever files it has in {@code folder}. */
    public Server newDatabase(Path folder) {
        return switch (this) {
            case DUCKDB -> new Server("jdbc:duckdb:" + folder.resolve("warehouse.duckdb"), "", "");
            case POSTGRES -> PostgresServer.get().newDatabase();
            case TRINO -> TrinoServer.get().newCatalog(folder);
        };
    }
}
