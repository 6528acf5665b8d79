package dev.sqlwarehouse.run;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.materialize.ScratchNames;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.stream.Stream;

/** One run: makes the warehouse ready, builds the nodes, and clears up. The caller holds the lock. */
public final class Runner {
    private final RunRequest request;
    private final Database database;
    private final Survey survey;
    private final ScratchNames scratchNames;
    private final ReadyQueue queue;

    public Runner(RunRequest request, Database database, Survey survey, Progress progress) {
        this.request = request;
        this.database = database;
        this.survey = survey;
        this.scratchNames = new ScratchNames(request.stateSchema());
        List<Relation> built = request.manifest().stored(request.selected()).stream()
                .map(Buildable::relation)
                .toList();
        Catalog catalog = database.withSession(session -> new Catalog(session, survey.listing(), built));
        var builder = new NodeBuilder(request, database, survey.owners(), catalog, scratchNames);
        this.queue = new ReadyQueue(request.manifest(), request.selected(), builder, progress, request.clock());
    }

    public List<NodeResult> run() {
        database.useSession(this::prepare);
        List<NodeResult> results = queue.run(request.threads(), request.failFast());
        database.resume();
        return results;
    }

    /** Cancels running statements and skips what has not started. Safe to call from any thread. */
    public void interrupt() {
        queue.stop("interrupted");
    }

    private void prepare(Session session) {
        List<Buildable> nodes = request.manifest().stored(request.selected());
        // Schemas are made here, one by one, because making one from two threads is a conflict.
        Stream.concat(
                        Stream.of(request.stateSchema()),
                        nodes.stream().map(node -> node.relation().schema()))
                .distinct()
                .filter(schema -> !survey.hasSchema(schema))
                .forEach(session::createSchema);
        dropLeftovers(session, survey.listing());
        List<Buildable> unbuilt = nodes.stream()
                .filter(node -> survey.kindOf(node.relation()).isEmpty())
                .toList();
        survey.owners().claim(session, request.manifest().project(), unbuilt);
    }

    private void dropLeftovers(Session session, Catalog.Listing listing) {
        listing.relations().forEach((relation, kind) -> {
            if (scratchNames.isScratch(relation)) {
                session.discard(relation, kind);
            }
        });
    }
}
