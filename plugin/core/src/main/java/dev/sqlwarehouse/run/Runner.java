package dev.sqlwarehouse.run;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Retries;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.IndexSpec;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.StartStatement;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.materialize.changes.SourceLog;
import dev.sqlwarehouse.materialize.changes.WriteLog;
import dev.sqlwarehouse.materialize.dynamic.ChangeFeed;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Publisher;
import dev.sqlwarehouse.materialize.plan.ScratchNames;
import dev.sqlwarehouse.run.locks.Compaction;
import dev.sqlwarehouse.run.locks.DeferredPositions;
import dev.sqlwarehouse.run.locks.NodeLocks;
import dev.sqlwarehouse.run.queue.Execution;
import dev.sqlwarehouse.run.queue.Progress;
import dev.sqlwarehouse.run.queue.ReadyQueue;
import dev.sqlwarehouse.run.queue.Schedule;
import dev.sqlwarehouse.run.templates.NodeRenderer;
import dev.sqlwarehouse.run.tests.FailureViews;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.RunHistory;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Makes the warehouse ready for a real run, builds the nodes, and clears up. Other runs may do the same meanwhile. */
public final class Runner implements Execution {
    private static final int RUNS_BETWEEN_COMPACTIONS = 50;

    private final RunRequest request;
    private final Database database;
    private final WarehouseState warehouse;
    private final ScratchCleanup leftovers;
    private final ReadyQueue queue;
    private final RunRecorder recorder;
    private final Planning planning;
    private final NodeRenderer renderer;
    private final SqlRecords records;
    private final NodeLocks locks;
    private final DeferredPositions deferred;
    private List<RunHistory.Entry> startHooks = List.of();

    public Runner(
            RunRequest request, Database database, WarehouseState warehouse, RunRecorder recorder, Progress progress) {
        this.recorder = recorder;
        this.request = request;
        this.database = database;
        this.warehouse = warehouse;
        var scratchNames = new ScratchNames(request.stateSchema());
        this.leftovers = new ScratchCleanup(scratchNames, database);
        this.planning = database.withSession(
                session -> warehouse.planning(session, request.manifest(), request.selected(), database::isAlone));
        this.locks = new NodeLocks(database, warehouse, planning);
        warehouse.renames(planning).refuseClashes(request.selected());
        this.renderer = new NodeRenderer(planning, request.selected());
        this.records = new SqlRecords(request, database, warehouse, request.secrets(), locks);
        this.deferred = new DeferredPositions(planning, database);
        var builder = new NodeRunner(new RunContext(
                request, database, warehouse, planning, scratchNames, renderer, records, locks, deferred));
        this.queue = new ReadyQueue(
                request, Schedule.of(request.manifest(), request.selected()), builder, database::cancel, progress);
    }

    @Override
    public List<NodeResult> run() {
        boolean keptLeftovers = database.withSession(this::prepare);
        database.setUpSessions(request.sessionSetup(), false);
        List<NodeResult> results = queue.run();
        boolean untidy = keptLeftovers
                || database.hasLeftovers()
                || results.stream().anyMatch(result -> result.status() == Status.ERROR);
        database.resume();
        new FailureViews(request, warehouse, locks).create(database, results);
        tidy(results);
        if (untidy) {
            sweep();
        }
        return results;
    }

    /** Records the run, and runs the project's {@code on-run-end} hooks. */
    @Override
    public void finish(List<NodeResult> results) {
        recorder.record(database, warehouse.history(), request.manifest(), startHooks, results);

        records.rendered(renderer.rendered());
        records.built(results);
        if (warehouse.history().isEvery(RUNS_BETWEEN_COMPACTIONS)) {
            compact();
        }
        Manifest manifest = request.manifest();
        if (!manifest.onRunEnd().isEmpty()) {
            database.withSession(session -> runHooks(session, "on-run-end", manifest.onRunEnd(), results, List.of()))
                    .forEach(hook -> recorder.recordHook(database, warehouse.history(), hook, List.of()));
        }
    }

    @Override
    public void interrupt() {
        queue.interrupt();
    }

    /** Returns whether any leftovers had to stay. */
    private boolean prepare(Session session) {
        Manifest manifest = request.manifest();
        List<Buildable> nodes = manifest.stored(request.selected());
        locks.inTurn(session, () -> createState(session, nodes));
        new FailureViews(request, warehouse, locks).drop(session);
        boolean kept = !leftovers.drop(session, warehouse.listing()).isEmpty();
        sayWhatTheEngineLacks(nodes, session.dialect());
        startHooks = runHooks(
                session, "on-run-start", manifest.onRunStart(), List.of(), manifest.inOrder(request.selected()));
        locks.inTurn(session, () -> {
            if (!request.confinement().isSandbox()) {
                recordStartStatements(session);
            }
            grantUsage(session, nodes);
        });
        return kept;
    }

    /** Schemas are made here, one by one, because making one from two threads is a conflict. */
    private void createState(Session session, List<Buildable> nodes) {
        Stream.concat(
                        Stream.of(request.stateSchema()),
                        request.manifest().written(request.selected()).stream().map(Relation::schema))
                .distinct()
                .filter(schema -> !warehouse.hasSchema(schema))
                .forEach(session.writer()::createSchema);
        if (nodes.stream().anyMatch(node -> node.kind() == NodeKind.VIEW)
                && !warehouse.listing().relations().containsValue(RelationKind.VIEW)) {
            session.writer()
                    .requireViews(new ScratchNames(request.stateSchema())
                            .beside(new Relation(request.stateSchema(), "views")));
        }
        warehouse.state().createTables(session);
        warehouse.positions().prepare(session);
        // Each node would claim its own table with its rows. That is slower, but safe where another run may be building
        // it.
        if (database.isAlone() || !session.dialect().hasTransactions()) {
            warehouse
                    .owners()
                    .claim(
                            session,
                            request.manifest().project(),
                            nodes.stream()
                                    .filter(node -> node.script().isEmpty()
                                            && planning.catalog()
                                                    .existing(node.relation())
                                                    .isEmpty())
                                    .toList());
        }
    }

    private void recordStartStatements(Session session) {
        List<Step> steps = warehouse
                .positions()
                .startStatements()
                .saveIfChanged(StartStatement.of(request.manifest().onRunStart()).stream()
                        .map(StartStatement::digest)
                        .collect(toSet()));
        publish(session, steps);
    }

    private void publish(Session session, List<Step> steps) {
        new Publisher(session, database, planning.catalog(), warehouse.positions()).publish(Plan.withoutPreview(steps));
    }

    /** What is left undone here harms no row, and a later run does it. */
    private void tidy(List<NodeResult> results) {
        try {
            database.useSession(session -> {
                deferred.store(session);
                giveUpClaims(session, results);
                trimFeeds(session);
            });
        } catch (WarehouseException failure) {
            request.log().warn("The next run will finish what this one could not tidy up: " + failure.getMessage());
        }
    }

    /** A claim without a table would let a later run take a table that someone else has made meanwhile for its own. */
    private void giveUpClaims(Session session, List<NodeResult> results) {
        List<Relation> unbuilt = results.stream()
                .filter(result -> !result.status().isSuccess())
                .flatMap(result ->
                        result.node() instanceof Buildable built ? Stream.of(built.relation()) : Stream.empty())
                .filter(relation -> planning.catalog().existing(relation).isEmpty()
                        && warehouse
                                .owners()
                                .of(relation)
                                .filter(owner -> owner.kind() != NodeKind.UNLISTED)
                                .isPresent())
                .toList();
        if (unbuilt.isEmpty()) {
            return;
        }
        locks.inTurn(session, () -> {
            // No other run can start a node before it has had its own turn, so a run that is still alone needs no
            // further lock.
            if (database.isAlone()) {
                release(session, unbuilt);
            } else {
                unbuilt.forEach(relation -> locks.ifFree(session, relation, () -> release(session, List.of(relation))));
            }
        });
    }

    private void release(Session session, List<Relation> unbuilt) {
        Set<Relation> present = session.catalog()
                .list(unbuilt.stream().map(Relation::schema).collect(toSet()))
                .relations()
                .keySet();
        warehouse
                .owners()
                .release(
                        session,
                        unbuilt.stream()
                                .filter(relation ->
                                        !present.contains(session.dialect().identity(relation)))
                                .toList());
    }

    private void trimFeeds(Session session) {
        locks.catchUp(session);
        for (Model model : request.manifest().all(Model.class)) {
            var feed = new ChangeFeed(session.dialect(), planning, model.relation());
            if (Planning.isDynamic(model) && !feed.trim(model).isEmpty()) {
                locks.ifFree(session, model.relation(), () -> publish(session, feed.trim(model)));
            }
        }
        for (Source source : request.manifest().all(Source.class)) {
            SourceLog.of(planning, session.dialect(), source)
                    .ifPresent(log ->
                            locks.ifFree(session, log.relation(), () -> publish(session, log.trim(session::query))));
        }
        for (Buildable node : request.manifest().all(Buildable.class)) {
            var log = new WriteLog(planning, session.dialect(), node);
            if (node.kind().keepsHistory() && !log.trim(session::query).isEmpty()) {
                locks.ifFree(session, node.relation(), () -> publish(session, log.trim(session::query)));
            }
        }
    }

    /** Returns their entry for the history, if there are any. */
    private List<RunHistory.Entry> runHooks(
            Session session, String name, List<Hook> hooks, List<NodeResult> results, List<Node> waiting) {
        Instant started = request.clock().instant();
        // Otherwise a setting would hold for just the nodes that happen to get this session.
        if (hooks.stream().anyMatch(hook -> hook.effects().changesSession())) {
            session.retire();
        }
        try {
            var runner = new HookRunner(session, new Retries("a hook", request.log()), request, results);
            if (!hooks.isEmpty()) {
                // Two runs that define one function at once would clash.
                database.inTurn(session, name + " of " + request.stateSchema(), () -> {
                    runner.run(hooks, hook -> false);
                    return hooks;
                });
            }
        } catch (WarehouseException failure) {
            recorder.recordHook(
                    database,
                    warehouse.history(),
                    recorder.hook(
                            request.manifest(), name, started, request.clock().instant(), Optional.of(failure)),
                    waiting);
            throw failure;
        }
        return hooks.isEmpty()
                ? List.of()
                : List.of(recorder.hook(
                        request.manifest(), name, started, request.clock().instant(), Optional.empty()));
    }

    // Here, because two grants on one schema at once are a conflict.
    private void grantUsage(Session session, List<Buildable> nodes) {
        Map<String, Set<String>> rolesBySchema = new TreeMap<>();
        nodes.forEach(node -> node.storage()
                .grants()
                .values()
                .forEach(roles -> rolesBySchema
                        .computeIfAbsent(node.relation().schema(), schema -> new TreeSet<>())
                        .addAll(roles)));
        rolesBySchema.forEach((schema, roles) -> session.writer()
                .grantUsage(schema, roles)
                .forEach(role -> request.log()
                        .warn(role + " cannot use its grants in " + schema
                                + " until the schema's owner grants it USAGE")));
    }

    private void sayWhatTheEngineLacks(List<Buildable> nodes, Dialect dialect) {
        nodes.stream()
                .flatMap(node -> node.storage().options().indexes().stream())
                .filter(index -> !dialect.hasStructureFor(index))
                .map(IndexSpec::type)
                .distinct()
                .forEach(type -> request.log()
                        .info(dialect.engine() + " has no " + type + " index; queries give the same rows without it"));
        if (request.manifest().all(Source.class).stream()
                .anyMatch(source -> source.tracking() == Source.Tracking.TRIGGERS
                        && dialect.triggerLog(source.relation(), source.relation())
                                .isEmpty())) {
            request.log().info(dialect.engine() + " has no triggers, so the sources that ask for them are compared");
        }
        if (dialect.grantSupport() == Dialect.GrantSupport.NO_USERS
                && nodes.stream().anyMatch(node -> !node.storage().grants().isEmpty())) {
            request.log().info(dialect.engine() + " has no users, so grants are left out");
        }
    }

    private void sweep() {
        try {
            database.useSession(session -> leftovers
                    .drop(
                            session,
                            session.catalog().list(WarehouseState.schemas(request.manifest(), request.stateSchema())))
                    .forEach(request.log()::warn));
        } catch (WarehouseException failure) {
            request.log().warn("The next run will drop any scratch tables: " + failure.getMessage());
        }
    }

    private void compact() {
        try {
            database.useSession(session -> new Compaction(session, planning, locks)
                    .run(warehouse.state().growingTables(warehouse.listing())));
        } catch (WarehouseException failure) {
            request.log().warn("The tables could not be compacted: " + failure.getMessage());
        }
    }
}
