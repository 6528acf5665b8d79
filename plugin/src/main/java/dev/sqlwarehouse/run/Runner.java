package dev.sqlwarehouse.run;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.DataTest;
import dev.sqlwarehouse.compile.Manifest;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.engine.IndexSpec;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.materialize.ScratchNames;
import dev.sqlwarehouse.materialize.Upstream;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.stream.Stream;

/** A real run: makes the warehouse ready, builds the nodes, and clears up. The caller holds the lock. */
public final class Runner implements Execution {
    private final RunRequest request;
    private final Database database;
    private final Survey survey;
    private final Leftovers leftovers;
    private final ReadyQueue queue;

    public Runner(RunRequest request, Database database, Survey survey, Progress progress) {
        this.request = request;
        this.database = database;
        this.survey = survey;
        var scratchNames = new ScratchNames(request.stateSchema());
        this.leftovers = new Leftovers(scratchNames);
        Upstream upstream =
                database.withSession(session -> survey.upstream(session, request.manifest(), request.selected()));
        var builder = new NodeBuilder(new NodeBuild.Shared(request, database, survey, upstream, scratchNames));
        this.queue = new ReadyQueue(
                request, Schedule.of(request.manifest(), request.selected()), builder, database::cancel, progress);
    }

    @Override
    public List<NodeResult> run() {
        boolean keptLeftovers = database.withSession(this::prepare);
        List<NodeResult> results = queue.run();
        boolean untidy = keptLeftovers
                || database.hasLeftovers()
                || results.stream().anyMatch(result -> result.status() == Status.ERROR);
        database.resume();
        if (untidy) {
            sweep();
        }
        return results;
    }

    /** Runs the project's {@code on-run-end} hooks. */
    public void finish() {
        if (!request.manifest().onRunEnd().isEmpty()) {
            database.useSession(session -> Hooks.run(session, request.manifest().onRunEnd(), any -> true));
        }
    }

    @Override
    public void interrupt() {
        queue.interrupt();
    }

    /** Returns whether any leftovers had to stay. */
    private boolean prepare(Session session) {
        Manifest manifest = request.manifest();
        // Schemas are made here, one by one, because making one from two threads is a conflict.
        Stream.concat(
                        Stream.of(request.stateSchema()),
                        manifest.written(request.selected()).stream().map(Relation::schema))
                .distinct()
                .filter(schema -> !survey.hasSchema(schema))
                .forEach(session::createSchema);
        boolean kept = !leftovers.drop(session, survey.listing()).isEmpty();
        List<Buildable> nodes = manifest.stored(request.selected());
        survey.owners()
                .claim(
                        session,
                        manifest.project(),
                        nodes.stream()
                                .filter(node -> survey.kindOf(node.relation()).isEmpty())
                                .toList());
        if (manifest.inOrder(request.selected()).stream().anyMatch(Runner::keepsPosition)) {
            survey.positions().prepare(session);
        }
        sayWhatTheEngineLacks(nodes, session.dialect());
        Hooks.run(session, manifest.onRunStart(), any -> true);
        return kept;
    }

    private static boolean keepsPosition(Node node) {
        return node.kind().equals("incremental")
                || node.kind().equals("dynamic")
                || (node instanceof DataTest test && test.comparesRowCounts());
    }

    private void sayWhatTheEngineLacks(List<Buildable> nodes, Dialect dialect) {
        nodes.stream()
                .flatMap(node -> node.storage().options().indexes().stream())
                .filter(index -> !dialect.hasStructureFor(index))
                .map(IndexSpec::type)
                .distinct()
                .forEach(type -> request.log()
                        .info(dialect.engine() + " has no " + type + " index; queries give the same rows without it"));
        if (dialect.grantSupport() == Dialect.GrantSupport.NO_USERS
                && nodes.stream()
                        .anyMatch(node -> !node.storage().aftercare().grants().isEmpty())) {
            request.log().info(dialect.engine() + " has no users, so grants are left out");
        }
    }

    private void sweep() {
        try {
            database.useSession(session -> leftovers
                    .drop(session, session.list(Survey.schemas(request.manifest(), request.stateSchema())))
                    .forEach(request.log()::warn));
        } catch (WarehouseException failure) {
            request.log().warn("The next run will drop any scratch tables: " + failure.getMessage());
        }
    }
}
