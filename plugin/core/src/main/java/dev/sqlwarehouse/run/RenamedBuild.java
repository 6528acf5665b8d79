package dev.sqlwarehouse.run;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Retries;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.materialize.lake.ExactlyOnce;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.rename.PendingRenames;
import dev.sqlwarehouse.materialize.rename.Renamer;
import dev.sqlwarehouse.sql.Relation;
import java.util.Optional;
import java.util.function.Supplier;

/** Builds a node under its new names. If nothing comes to be published, the old names are put back. */
record RenamedBuild(RunContext run, Session session, Buildable node) {
    /** {@code attempt} is asked for after the rename, since a template may read the table. */
    Outcome run(Supplier<BuildAttempt> attempt) {
        PendingRenames renames = run.warehouse().renames(run.planning());
        renames.movedFrom(node, run.request().options(), session.catalog()::list)
                .ifPresent(old -> {
                    recoverBatch(old, node.relation());
                    Renamer.follow(run.publisher(session), run.warehouse().owners(), old, node);
                });
        String warnings = FailureMessages.warnings(node, renames.warnings(node));
        Optional<Step.Rename> step = renames.of(node, session::describe);
        Relation present = step.map(rename -> rename.existing().relation()).orElse(node.relation());
        recoverBatch(present, present);
        if (step.isEmpty()) {
            return attempt.get().run().noting("", warnings);
        }
        var renamer = new Renamer(run.publisher(session), run.warehouse().owners(), step.get());
        new Retries(node.name(), run.request().log()).run(() -> renamer.apply(node.id()));
        Optional<BuildAttempt> started = Optional.empty();
        try {
            started = Optional.of(attempt.get());
            Outcome outcome = started.get().run();
            return started.get().hasPublished() ? outcome.noting(Renamer.describe(step.get()), warnings) : outcome;
        } finally {
            if (started.filter(BuildAttempt::hasPublished).isEmpty()) {
                undo(renamer, step.get());
            }
        }
    }

    /** A stream's side tables may be ahead of its rows, and their history does not move with them. */
    private void recoverBatch(Relation then, Relation now) {
        session.catalog()
                .iceberg()
                .ifPresent(metadata -> run.publisher(session)
                        .publish(Plan.withoutPreview(
                                new ExactlyOnce(metadata, session.dialect(), run.planning(), then).recovery(now))));
    }

    private void undo(Renamer renamer, Step.Rename step) {
        try {
            renamer.undo();
        } catch (WarehouseException failure) {
            run.request()
                    .log()
                    .warn(node.relation() + " stays " + Renamer.describe(step) + ", with its rows as they were: "
                            + failure.getMessage());
        }
    }
}
