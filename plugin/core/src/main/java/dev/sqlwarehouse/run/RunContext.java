package dev.sqlwarehouse.run;

import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.materialize.Planner;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Publisher;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.ScratchNames;
import dev.sqlwarehouse.materialize.plan.SessionStaging;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.run.locks.DeferredPositions;
import dev.sqlwarehouse.run.locks.NodeLocks;
import dev.sqlwarehouse.run.templates.NodeRenderer;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;

/** Holds what all the builds of one run share. Only the classes that put a build together are given it. */
record RunContext(
        RunRequest request,
        Database database,
        WarehouseState warehouse,
        Planning planning,
        ScratchNames scratchNames,
        NodeRenderer renderer,
        SqlRecords sqlRecords,
        NodeLocks locks,
        DeferredPositions deferred) {
    Publisher publisher(Session session) {
        return new Publisher(session, database, planning.catalog(), warehouse.positions());
    }

    Planner planner() {
        return new Planner(request.options(), planning, request.pipes().mirrors());
    }

    /** A snapshot that a later run has overtaken is dated by now, so that its history goes forward. */
    Planner plannerOf(Buildable node) {
        RunOptions options = request.options();
        boolean overtaken = node instanceof Snapshot
                && !options.replayed()
                && warehouse
                        .positions()
                        .ofSnapshot(node.relation())
                        .get()
                        .recorded()
                        .filter(last -> !last.isBefore(options.asOf()))
                        .isPresent();
        return new Planner(
                overtaken ? options.at(request.clock().instant().truncatedTo(ChronoUnit.MILLIS)) : options,
                planning,
                request.pipes().mirrors());
    }

    /** Runs work on a node's table, and then drops the scratch tables that it made. */
    <T> T withTarget(Session session, Buildable node, Function<BuildTarget, T> work) {
        try (StagingArea staging = new SessionStaging(session, node.storage(), scratchNames, request.log())) {
            return work.apply(warehouse.target(node, planning.catalog(), staging));
        }
    }
}
