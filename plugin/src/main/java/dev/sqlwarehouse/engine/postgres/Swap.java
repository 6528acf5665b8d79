package dev.sqlwarehouse.engine.postgres;

import static dev.sqlwarehouse.sql.SqlText.quote;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.Target;
import dev.sqlwarehouse.sql.Relation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gives a name to a new table or view, within one transaction. A view follows the relation that it was made on, whatever
 * that is renamed to, so each is defined again on the new one.
 */
final class Swap {
    private final Session session;
    private final Target target;
    private final Step.Replace step;
    private int namesUsed;
    private boolean leftRetired;

    Swap(Session session, Target target, Step.Replace step) {
        this.session = session;
        this.target = target;
        this.step = step;
    }

    /** Returns whether the old relation had to stay, under a scratch name, for a view that the run has yet to replace. */
    boolean run() {
        Relation name = step.target();
        if (step.occupant().isEmpty()) {
            step.staged()
                    .ifPresentOrElse(staged -> rename(staged, name), () -> session.execute(createView("create", name)));
        } else if (step.kind() == RelationKind.VIEW) {
            PoliteLock.run(session, target, name, this::replaceWithView);
        } else {
            replaceWithTable(step.staged().orElseThrow(), step.occupant().get().kind());
        }
        return leftRetired;
    }

    private String createView(String verb, Relation name) {
        return verb + " view " + name.quoted() + " as\n" + step.query() + "\n";
    }

    private void replaceWithView() {
        RelationKind present = step.occupant().orElseThrow().kind();
        if (present == RelationKind.TABLE
                || PoliteLock.tryOut(session, createView("create or replace", step.target()))
                        .isPresent()) {
            Relation fresh = spareBeside(step.target());
            session.execute(createView("create", fresh));
            exchange(step.target(), present, fresh, RelationKind.VIEW);
        }
    }

    private void replaceWithTable(Relation staged, RelationKind present) {
        var old = new Attachments(session, step.target());
        Attachments.Tie tie = present == RelationKind.TABLE ? old.tie() : Attachments.Tie.NONE;
        if (tie == Attachments.Tie.REFERENCED_BY_FOREIGN_KEY) {
            throw new WarehouseException(
                    "another table's foreign key refers to " + step.target() + ", so its rows cannot be replaced",
                    "drop the foreign key, or make the model incremental");
        }
        if (tie == Attachments.Tie.PINNED) {
            new Refill(session, target, step.target(), staged).run();
            return;
        }
        // Indexes are built before any lock is taken, under names of their own.
        Map<String, Relation> built = new LinkedHashMap<>();
        old.indexes().forEach(index -> copy(index, staged).ifPresent(copy -> built.put(index.name(), copy)));
        var attempts = new AtomicInteger();
        PoliteLock.run(session, target, step.target(), () -> {
            // Most readers lock a view and then its tables, but some the other way round, so attempts take turns.
            if (attempts.getAndIncrement() % 2 == 0) {
                old.lockViews();
            }
            built.forEach((name, copy) -> {
                session.execute("alter index " + copy.sibling(name).quoted() + " rename to "
                        + quote(spareBeside(copy).name()));
                session.execute("alter index " + copy.quoted() + " rename to " + quote(name));
            });
            exchange(step.target(), present, staged, RelationKind.TABLE);
        });
    }

    private Optional<Relation> copy(Attachments.Index index, Relation table) {
        Relation name = spareBeside(table);
        String addConstraint = "alter table " + table.quoted() + " add constraint ";
        String onTable = quote(name.name()) + " on " + table.quoted();
        String head = switch (index.kind()) {
            case INDEX -> "create index " + onTable;
            case UNIQUE_INDEX -> "create unique index " + onTable;
            case INDEXED_CONSTRAINT -> addConstraint + quote(name.name());
            case CONSTRAINT -> addConstraint + quote(index.name());
        };
        PoliteLock.tryOut(session, head + " " + index.definition()).ifPresent(failure -> {
            throw Catalog.indexNoLongerFits(index.name(), step.target(), failure.getMessage());
        });
        return index.kind() == Attachments.Index.Kind.CONSTRAINT ? Optional.empty() : Optional.of(name);
    }

    private void exchange(Relation name, RelationKind present, Relation fresh, RelationKind freshKind) {
        var old = new Attachments(session, name);
        List<Attachments.DependentView> views = old.views();
        old.bequest(fresh, freshKind).forEach(session::execute);
        if (views.isEmpty()) {
            session.execute("drop " + present + " " + name.quoted());
            rename(fresh, name);
            return;
        }
        Relation retired = spareBeside(name);
        rename(name, retired);
        rename(fresh, name);
        views.forEach(this::rebind);
        PoliteLock.tryOut(session, "drop " + present + " " + retired.quoted()).ifPresent(stillRead -> {
            if (!leftRetired) {
                throw stillRead;
            }
        });
    }

    private void rebind(Attachments.DependentView view) {
        if (PoliteLock.tryOut(session, view.create("create or replace", view.name()))
                .isEmpty()) {
            return;
        }
        if (step.occupant().orElseThrow().runReplaces(view.name())
                || view.name().name().startsWith(Catalog.SCRATCH_PREFIX)) {
            leftRetired = true;
            return;
        }
        // Its columns change type, which takes a new view, and so the same again for the views on it.
        Relation fresh = spareBeside(view.name());
        PoliteLock.tryOut(session, view.create("create", fresh)).ifPresent(failure -> {
            throw Catalog.viewNoLongerFits(view.name(), step.target(), failure.getMessage());
        });
        exchange(view.name(), RelationKind.VIEW, fresh, RelationKind.VIEW);
    }

    private void rename(Relation from, Relation to) {
        session.execute("alter table " + from.quoted() + " rename to " + quote(to.name()));
    }

    private Relation spareBeside(Relation relation) {
        return relation.sibling(step.spare().name() + "_" + ++namesUsed);
    }
}
