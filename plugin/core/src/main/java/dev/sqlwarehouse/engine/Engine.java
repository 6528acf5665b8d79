package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.lock.RunLock;
import dev.sqlwarehouse.libraries.Library;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** Represents one kind of database. Implementations are listed in a service file. */
public interface Engine {
    /** Returns how its URLs start, such as {@code jdbc:duckdb:}. */
    String urlPrefix();

    /** Returns the URL with any relative path in it starting from {@code base}. */
    default String resolve(String url, Path base) {
        return url;
    }

    /** Returns a driver that is not on the class path until it is asked for. */
    default Optional<Library> driverToFetch(ConnectionSettings settings) {
        return Optional.empty();
    }

    /** Makes no connection. */
    Dialect dialect(ConnectionSettings settings);

    Session connect(ConnectionSettings settings);

    /** Keeps other runs from writing what is claimed. Waits for the lock timeout, then fails naming the holder. */
    RunLock lock(ConnectionSettings settings, RunLock.Claim claim);

    /** Loads what the first connection would otherwise wait for. It reaches no database of the user's. */
    default void warmUp() {}

    static Engine of(String url) {
        List<String> prefixes = new ArrayList<>();
        for (Engine engine : ServiceLoader.load(Engine.class, Engine.class.getClassLoader())) {
            if (url.startsWith(engine.urlPrefix())) {
                return engine;
            }
            prefixes.add(engine.urlPrefix());
        }
        throw new WarehouseException(
                "warehouse.url names no supported engine", "start it with " + String.join(" or ", prefixes));
    }
}
