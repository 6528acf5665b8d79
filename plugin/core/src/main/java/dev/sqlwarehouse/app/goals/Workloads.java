package dev.sqlwarehouse.app.goals;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.change.Sandbox;
import dev.sqlwarehouse.change.SandboxUpkeep;
import dev.sqlwarehouse.compile.Compilation;
import dev.sqlwarehouse.compile.Deferral;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.report.PriorManifest;
import dev.sqlwarehouse.run.RunRequest;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.sql.Relation;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Settles what becomes of the ancestors that a selection needs and that do not exist yet: they are read from another
 * warehouse under {@code -Ddefer}, and otherwise built first.
 */
public record Workloads(
        boolean defers, Optional<Path> stateFolder, Optional<Sandbox> sandbox, ProjectLoader project, Log log) {
    /** Returns whether a goal works on such a node here. */
    boolean takes(Node node) {
        return sandbox.map(own -> own.takes(node)).orElse(true);
    }

    /** Returns what the warehouse holds, without what an earlier push left in a sandbox. A goal that {@code writes} drops that. */
    WarehouseState state(Database database, Manifest manifest, boolean writes) {
        WarehouseState warehouse = read(database, manifest);
        if (sandbox.isEmpty()) {
            warehouse.refuseIfSandbox(project.settings().schema());
            return warehouse;
        }
        if (!writes) {
            warehouse.hide(sandbox.get().outdated(manifest, warehouse));
            return warehouse;
        }
        database.useSession(new SandboxUpkeep(sandbox.get(), manifest, database, warehouse, log)::clear);
        return read(database, manifest);
    }

    /** Returns what it holds once a sandbox has the copies that the work starts from. */
    WarehouseState start(Database database, RunRequest request, WarehouseState warehouse) {
        if (sandbox.isEmpty()) {
            return warehouse;
        }
        var upkeep = new SandboxUpkeep(sandbox.get(), request.manifest(), database, warehouse, log);
        database.useSession(session ->
                upkeep.start(session, request.selected(), request.options().fullRefresh()));
        return read(database, request.manifest());
    }

    private WarehouseState read(Database database, Manifest manifest) {
        return database.withSession(session ->
                WarehouseState.read(session, manifest, project.settings().stateSchema()));
    }

    /** Returns the work with the ancestors that were never built here read from where {@code -Dstate} has them. */
    Workload deferring(Workload work, WarehouseState warehouse) {
        Map<String, Relation> elsewhere = deferred(work.manifest(), work.missingAncestors(warehouse));
        return elsewhere.isEmpty()
                ? work
                : new Workload(
                        new Deferral(work.manifest(), elsewhere, project.settings())
                                .apply(
                                        work.manifest(),
                                        deferred -> project.compile(deferred).manifest()),
                        work.ids(),
                        elsewhere.keySet());
    }

    /** Returns the query with the nodes that were never built here read from where {@code -Dstate} has them. */
    Query deferring(Query query, Manifest manifest, Supplier<WarehouseState> state) {
        if (!defers) {
            return query;
        }
        WarehouseState warehouse = state.get();
        List<Buildable> missing = manifest.stored(query.sql().tablesRead()).stream()
                .filter(node -> warehouse.isMissing(node))
                .toList();
        return new Deferral(manifest, deferred(manifest, missing), project.settings()).apply(query);
    }

    /** Returns the project, in which what was never built here is read from where {@code -Dstate} has it. */
    Compilation deferring(Compilation own, Predicate<Node> wanted, Supplier<WarehouseState> state) {
        if (!defers) {
            return own;
        }
        WarehouseState warehouse = state.get();
        Manifest manifest = own.manifest();
        List<Buildable> missing = manifest.stored(manifest.nodes().keySet()).stream()
                .filter(node -> wanted.test(node) && warehouse.isMissing(node))
                .toList();
        return project.compile(new Deferral(manifest, deferred(manifest, missing), project.settings()).referents());
    }

    private Map<String, Relation> deferred(Manifest manifest, List<Buildable> missing) {
        if (!defers) {
            return Map.of();
        }
        PriorManifest prior = stateFolder
                .map(PriorManifest::read)
                .orElseThrow(() -> new WarehouseException(
                        "-Ddefer needs a manifest to defer to", "pass -Dstate=DIR, a folder with manifest.json"));
        Map<String, Relation> elsewhere = new HashMap<>();
        missing.forEach(node -> prior.relation(node.id()).ifPresent(relation -> elsewhere.put(node.id(), relation)));
        if (!elsewhere.isEmpty()) {
            log.info("Reading from the deferred warehouse: " + NodeLists.names(manifest.inOrder(elsewhere.keySet())));
        }
        return elsewhere;
    }

    /** A dry run may also include what would reach beyond this warehouse, since it writes nothing. */
    Workload withMissingAncestors(Workload work, WarehouseState warehouse, boolean dryRun) {
        // Files lie outside the warehouse, and may be there though their view is not.
        List<Buildable> missing = work.missingAncestors(warehouse).stream()
                .filter(node -> node.script()
                        .filter(Materialization.Scripted::writesFiles)
                        .isEmpty())
                // Only the base's own records tell of what no listing shows.
                .filter(node ->
                        takes(node) || sandbox.orElseThrow().base().warehouse().isMissing(node))
                .toList();
        var problems = new Problems();
        missing.stream()
                .filter(node -> !takes(node))
                .forEach(node -> problems.add(
                        node.info().location(),
                        node.relation() + " does not exist, and a sandbox neither runs a pipe nor writes to its base",
                        "build it without -Dbase first"));
        problems.throwIfAny();
        missing.stream()
                .filter(node -> node.storage().reachesOutside() && !dryRun)
                .forEach(node -> problems.add(
                        node.info().location(),
                        node.relation() + " does not exist yet, and "
                                + (node instanceof Pipe
                                        ? "a pipe that consumes its input"
                                        : "a snapshot with a target_schema")
                                + " is not built automatically as a missing ancestor",
                        "run mvn warehouse:" + (node instanceof Pipe ? Goal.INGEST : Goal.SNAPSHOT) + " -Dselect="
                                + node.name()));
        problems.throwIfAny();
        if (!missing.isEmpty()) {
            log.info((dryRun ? "Including" : "First building") + " what does not exist yet: "
                    + NodeLists.names(missing));
        }
        return new Workload(
                work.manifest(),
                Stream.concat(work.ids().stream(), missing.stream().map(Node::id))
                        .collect(toSet()),
                work.deferred());
    }

    /** Leaves out, with an error, the nodes below a missing one that the goal does not run. */
    Workload withoutReadersOfUnrun(Workload work, WarehouseState warehouse, Goal goal) {
        Set<String> ids = new HashSet<>(work.ids());
        work.missingAncestors(warehouse).stream()
                .filter(node -> !GoalNodes.takes(goal, node))
                .forEach(node -> {
                    Set<String> below =
                            new HashSet<>(work.manifest().dag().withDescendants(List.of(node.id()), Integer.MAX_VALUE));
                    below.retainAll(work.ids());
                    ids.removeAll(below);
                    log.write(
                            Log.Level.ERROR,
                            NodeLists.names(work.manifest().inOrder(below)) + " cannot be built: " + node.relation()
                                    + " does not exist yet, and warehouse:" + goal + " runs no " + node.kind()
                                    + "; run mvn warehouse:build -Dselect=" + node.name() + ", and save again");
                });
        return new Workload(work.manifest(), ids, work.deferred());
    }
}
