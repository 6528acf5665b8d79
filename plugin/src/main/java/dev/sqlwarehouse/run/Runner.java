package dev.sqlwarehouse.run;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.materialize.ScratchNames;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One run: makes the warehouse ready, builds the nodes, and clears up. The caller holds the lock. */
public final class Runner {
    private final RunRequest request;
    private final Database database;
    private final Survey survey;
    private final ScratchNames scratchNames;
    private final ReadyQueue queue;
    private boolean keptLeftovers;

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
        boolean untidy = keptLeftovers
                || database.hasLeftovers()
                || results.stream().anyMatch(result -> result.status() == Status.ERROR);
        database.resume();
        if (untidy) {
            sweep();
        }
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
        keptLeftovers = !dropLeftovers(session, survey.listing()).isEmpty();
        List<Buildable> unbuilt = nodes.stream()
                .filter(node -> survey.kindOf(node.relation()).isEmpty())
                .toList();
        survey.owners().claim(session, request.manifest().project(), unbuilt);
    }

    private void sweep() {
        try {
            database.useSession(session -> dropLeftovers(
                            session, session.list(Survey.schemas(request.manifest(), request.stateSchema())))
                    .forEach(request.log()::warn));
        } catch (WarehouseException failure) {
            request.log().warn("The next run will drop any scratch tables: " + failure.getMessage());
        }
    }

    /** Returns why some had to stay. One may read another, so it goes round until no more can be dropped. */
    private List<String> dropLeftovers(Session session, Catalog.Listing listing) {
        Map<Relation, RelationKind> left = new HashMap<>(listing.relations());
        left.keySet().removeIf(relation -> !scratchNames.isScratch(relation));
        List<String> reasons = new ArrayList<>();
        boolean progressed = !left.isEmpty();
        while (progressed) {
            reasons.clear();
            progressed = left.entrySet().removeIf(leftover -> {
                try {
                    session.discard(leftover.getKey(), leftover.getValue());
                    return true;
                } catch (DatabaseException stillRead) {
                    reasons.add("A view still shows the old rows in " + leftover.getKey() + " until it is rebuilt: "
                            + stillRead.getMessage());
                    return false;
                }
            });
        }
        return reasons;
    }
}
