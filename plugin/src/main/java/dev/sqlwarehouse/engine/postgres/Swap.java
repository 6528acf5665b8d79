package dev.sqlwarehouse.engine.postgres;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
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
    private final Dialect dialect;
    private final ConnectionSettings settings;
    private final Step.Replace step;
    private int namesUsed;
    private boolean leftRetired;

    Swap(Session session, ConnectionSettings settings, Step.Replace step) {
        this.session = session;
        this.dialect = session.dialect();
        this.settings = settings;
        this.step = step;
    }

    /** Returns whether the old relation had to stay, under a scratch name, for a view that the run has yet to replace. */
    boolean run() {
        Relation name = step.target();
        if (step.existing().isEmpty()) {
            step.staged()
                    .ifPresentOrElse(staged -> rename(staged, name), () -> session.execute(createView("create", name)));
        } else if (step.kind() == RelationKind.VIEW) {
            ExclusiveLock.run(session, settings, name, this::replaceWithView);
        } else {
            replaceWithTable(step.staged().orElseThrow(), step.existing().get().kind());
        }
        return leftRetired;
    }

    private String createView(String verb, Relation name) {
        return verb + " view " + dialect.name(name) + " as\n" + step.query() + "\n";
    }

    private void replaceWithView() {
        RelationKind present = step.existing().orElseThrow().kind();
        if (present == RelationKind.TABLE
                || ExclusiveLock.tryOut(session, createView("create or replace", step.target()))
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
            new Refill(session, settings, step.target(), staged).run();
            return;
        }
        // Indexes are built before any lock is taken, under names of their own.
        Map<String, Relation> built = new LinkedHashMap<>();
        old.indexes().forEach(index -> copy(index, staged).ifPresent(copy -> built.put(index.name(), copy)));
        var attempts = new AtomicInteger();
        ExclusiveLock.run(session, settings, step.target(), () -> {
            // Most readers lock a view and then its tables, but some the other way round, so attempts take turns.
            if (attempts.getAndIncrement() % 2 == 0) {
                old.lockViews();
            }
            built.forEach((name, copy) -> {
                session.execute("alter index " + dialect.name(copy.sibling(name)) + " rename to "
                        + dialect.quote(spareBeside(copy).name()));
                session.execute("alter index " + dialect.name(copy) + " rename to " + dialect.quote(name));
            });
            exchange(step.target(), present, staged, RelationKind.TABLE);
        });
    }

    private Optional<Relation> copy(Attachments.Index index, Relation table) {
        Relation name = spareBeside(table);
        String addConstraint = "alter table " + dialect.name(table) + " add constraint ";
        String onTable = dialect.quote(name.name()) + " on " + dialect.name(table);
        String head = switch (index.kind()) {
            case INDEX -> "create index " + onTable;
            case UNIQUE_INDEX -> "create unique index " + onTable;
            case INDEXED_CONSTRAINT -> addConstraint + dialect.quote(name.name());
            case CONSTRAINT -> addConstraint + dialect.quote(index.name());
        };
        ExclusiveLock.tryOut(session, head + " " + index.definition()).ifPresent(failure -> {
            throw Catalog.indexNoLongerFits(index.name(), step.target(), failure.getMessage());
        });
        return index.kind() == Attachments.Index.Kind.CONSTRAINT ? Optional.empty() : Optional.of(name);
    }

    private void exchange(Relation name, RelationKind present, Relation fresh, RelationKind freshKind) {
        var old = new Attachments(session, name);
        List<Attachments.DependentView> views = old.views();
        old.bequest(fresh, freshKind).forEach(session::execute);
        if (views.isEmpty()) {
            session.execute("drop " + present + " " + dialect.name(name));
            rename(fresh, name);
            return;
        }
        Relation retired = spareBeside(name);
        rename(name, retired);
        rename(fresh, name);
        views.forEach(this::rebind);
        ExclusiveLock.tryOut(session, "drop " + present + " " + dialect.name(retired))
                .ifPresent(stillRead -> {
                    if (!leftRetired) {
                        throw stillRead;
                    }
                });
    }

    private void rebind(Attachments.DependentView view) {
        if (ExclusiveLock.tryOut(session, view.create("create or replace", dialect.name(view.name())))
                .isEmpty()) {
            return;
        }
        if (step.existing().orElseThrow().rebuiltInRun().contains(view.name())
                || view.name().name().startsWith(Catalog.SCRATCH_PREFIX)) {
            leftRetired = true;
            return;
        }
        // Its columns change type, which takes a new view, and so the same again for the views on it.
        Relation fresh = spareBeside(view.name());
        ExclusiveLock.tryOut(session, view.create("create", dialect.name(fresh)))
                .ifPresent(failure -> {
                    throw Catalog.viewNoLongerFits(view.name(), step.target(), failure.getMessage());
                });
        exchange(view.name(), RelationKind.VIEW, fresh, RelationKind.VIEW);
    }

    private void rename(Relation from, Relation to) {
        session.execute("alter table " + dialect.name(from) + " rename to " + dialect.quote(to.name()));
    }

    private Relation spareBeside(Relation relation) {
        return relation.sibling(step.spare().name() + "_" + ++namesUsed);
    }
}
