package dev.sqlwarehouse.app;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Engine;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.lock.LockKeys;
import dev.sqlwarehouse.engine.lock.RunLock;
import dev.sqlwarehouse.libraries.Libraries;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.run.locks.NodeLocks;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Opens the database that the settings name. */
public record Connector(
        Engine engine,
        ConnectionSettings settings,
        Libraries libraries,
        String project,
        String stateSchema,
        Duration leaseTerm,
        Set<String> onlySchemas) {
    /** Returns the connector of a sandbox, which locks no other schemas than these. */
    public Connector writingOnly(Set<String> schemas) {
        return new Connector(engine, settings, libraries, project, stateSchema, leaseTerm, schemas);
    }

    public Database read() {
        return Database.forReading(engineWithDriver(), settings);
    }

    /** Waits for the lock on every schema that the project may write. */
    public Database write(Manifest manifest, Goal goal) {
        return write(manifest, goal, Optional.empty());
    }

    /** Shares the warehouse with other runs, each of which holds only the nodes that it builds. */
    public Database writeNodes(Manifest manifest, Goal goal, Set<String> ids) {
        LockKeys keys = NodeLocks.keysOf(manifest, manifest.inOrder(ids));
        return write(
                manifest,
                goal,
                Optional.of(new RunLock.Nodes(
                        keys,
                        manifest.nodes().values().stream().allMatch(node -> !node.runs() || ids.contains(node.id())))));
    }

    private Database write(Manifest manifest, Goal goal, Optional<RunLock.Nodes> nodes) {
        return write(goal, onlySchemas.isEmpty() ? WarehouseState.schemas(manifest, stateSchema) : onlySchemas, nodes);
    }

    /** Waits for the lock on the schemas given to {@link #writingOnly}. */
    public Database write(Goal goal) {
        return write(goal, onlySchemas, Optional.empty());
    }

    private Database write(Goal goal, Set<String> schemas, Optional<RunLock.Nodes> nodes) {
        String holder = "warehouse:%s of %s (%s, PID %s)"
                .formatted(
                        goal,
                        project,
                        System.getProperty("user.name"),
                        ProcessHandle.current().pid());
        return Database.forWriting(
                engineWithDriver(),
                settings,
                new RunLock.Claim(stateSchema, new TreeSet<>(schemas), nodes, holder, leaseTerm));
    }

    /** Returns what the warehouse holds now, read without the lock. */
    public WarehouseState state(Manifest manifest) {
        try (Database database = read()) {
            return database.withSession(session -> WarehouseState.read(session, manifest, stateSchema));
        }
    }

    /** Does other work while the engine's driver loads on another core. */
    public <T> T warmingUp(Supplier<T> work) {
        CompletableFuture<Void> warm =
                CompletableFuture.runAsync(engine::warmUp, task -> new Thread(task, "warehouse-driver").start());
        try {
            T result = work.get();
            Session.warmUp();
            return result;
        } finally {
            // A failure here comes again, with its cause, on connecting.
            warm.exceptionally(failure -> null).join();
        }
    }

    private Engine engineWithDriver() {
        engine.driverToFetch(settings).ifPresent(libraries::require);
        return engine;
    }
}
