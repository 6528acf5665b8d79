package dev.sqlwarehouse.engine.postgres;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.StandIns;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.ExistingRelation;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gives a name to a new table or view, within one transaction. A view follows the relation that it was made on, whatever
 * that is renamed to, so each is defined again on the new one.
 */
final class Swap {

    /** From this length on, the array types of two relations may be cut to one name. */
    private static final int LONG_NAME = 55;

    private final Session session;
    private final Dialect dialect;
    private final ConnectionSettings settings;
    private final Step.Replace step;
    private final Set<Attachment> leftBehind;
    private int namesUsed;
    private boolean leftRetired;

    Swap(Session session, ConnectionSettings settings, Step.Replace step) {
        this.session = session;
        this.dialect = session.dialect();
        this.settings = settings;
        this.step = step;
        this.leftBehind = step.existing().map(ExistingRelation::leftBehind).orElse(Set.of());
    }

    /** Returns whether the old relation had to stay, under a scratch name, for a view that the run has yet to replace. */
    boolean run() {
        Relation name = step.target();
        if (step.existing().isEmpty()) {
            Runnable create = () -> step.staged()
                    .ifPresentOrElse(
                            staged -> rename(staged, name), () -> session.execute(createView("create", name, "")));
            // Another run's swap must not miss a new view.
            if (step.kind() == RelationKind.TABLE && name.name().getBytes(StandardCharsets.UTF_8).length < LONG_NAME) {
                create.run();
            } else {
                ExclusiveLock.run(session, settings, name, create);
            }
        } else if (step.kind() == RelationKind.VIEW) {
            ExclusiveLock.run(session, settings, name, this::replaceWithView);
        } else {
            replaceWithTable(step.staged().orElseThrow(), step.existing().get().kind());
        }
        return leftRetired;
    }

    private String createView(String verb, Relation name, String options) {
        return verb + " view " + dialect.name(name) + options + " as\n" + step.query() + "\n";
    }

    private void refuseChangeOfKind(Attachments old) {
        List<String> dependents = old.dependents();
        if (!dependents.isEmpty()) {
            throw new WarehouseException(
                    step.target() + " cannot become a " + step.kind() + " and keep " + String.join(", ", dependents),
                    "drop that first, or keep the materialization");
        }
    }

    private void replaceWithView() {
        var old = new Attachments(session, step.target());
        RelationKind present = step.existing().orElseThrow().kind();
        old.drop(leftBehind);
        if (present == RelationKind.TABLE) {
            refuseChangeOfKind(old);
        }
        String options = present == RelationKind.VIEW ? old.options() : "";
        if (present == RelationKind.TABLE
                || ExclusiveLock.tryOut(session, createView("create or replace", step.target(), options))
                        .isPresent()) {
            Relation fresh = spareBeside(step.target());
            session.execute(createView("create", fresh, options));
            exchange(step.target(), present, fresh, RelationKind.VIEW);
        }
    }

    private void replaceWithTable(Relation staged, RelationKind present) {
        var old = new Attachments(session, step.target());
        if (present == RelationKind.VIEW) {
            old.drop(leftBehind);
            refuseChangeOfKind(old);
        } else if (old.isReferencedByForeignKey()) {
            throw new WarehouseException(
                    "another table's foreign key refers to " + step.target() + ", so its rows cannot be replaced",
                    "drop the foreign key, or make the model incremental");
        }
        // Only what is known in full moves to a new table. With anything else, the table stays.
        if (present == RelationKind.TABLE
                && (!old.dependents().isEmpty() || old.hasSettingsOfItsOwn() || old.mayBeOutOfDate())) {
            var refill = new Refill(old, staged);
            refill(old, refill);

            return;
        }
        keepNotNull(old, staged);
        // Indexes are built before any lock is taken, under names of their own.
        Map<String, Relation> built = new LinkedHashMap<>();
        old.indexes().stream()
                .filter(index -> !leftBehind.contains(index.attachment()))
                .forEach(index -> copy(index, staged).ifPresent(copy -> built.put(index.name(), copy)));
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

    private void keepNotNull(Attachments old, Relation staged) {
        Map<String, String> clauses = old.notNullClauses();
        List<String> required = clauses.keySet().stream()
                .filter(column -> !leftBehind.contains(Attachment.Kind.NOT_NULL.named(column)))
                .toList();
        List<String> columns = required.isEmpty()
                ? List.of()
                : Column.names(session.describe("select * from " + dialect.name(staged)));
        for (String column : required.stream().filter(columns::contains).toList()) {
            ExclusiveLock.tryOut(session, "alter table " + dialect.name(staged) + " " + clauses.get(column))
                    .ifPresent(failure -> {
                        throw new WarehouseException(
                                "the column '" + column + "' of " + step.target()
                                        + " is NOT NULL, and the new rows have NULLs in it",
                                "mend the rows, or drop the constraint");
                    });
        }
    }

    private void refill(Attachments old, Refill refill) {
        if (!refill.altersTable() && leftBehind.isEmpty()) {
            refill.run();
            return;
        }
        ExclusiveLock.run(session, settings, step.target(), () -> {
            if (!refill.changedColumns().isEmpty()) {
                dropMaterializedReaders(old);
            }
            old.drop(leftBehind);
            List<Attachments.DependentView> views = old.viewsUsing(refill.changedColumns());
            old.refuseOutdatedViews();
            if (views.isEmpty()) {
                refill.run();
                return;
            }
            // No column can change under a view, so meanwhile the views read a copy. One that no longer fits stays on
            // it.
            Relation retired = spareBeside(step.target());
            boolean mayStay = views.stream().anyMatch(this::isReplacedLater);
            session.execute(dialect.createTable(
                    retired, "select * from " + dialect.name(step.target()) + " where " + mayStay, TableOptions.NONE));
            var standIns = new StandIns(dialect);
            standIns.put(step.target(), dialect.name(retired));
            views.forEach(view -> standIns.reading(
                    view.definition(),
                    query -> session.execute(view.create("create or replace", dialect.name(view.name()), query))));
            refill.run();
            views.forEach(this::rebind);
            dropRetired(retired, RelationKind.TABLE);
        });
    }

    /** A materialized view cannot be defined again, so one that this run builds later makes way, if all that reads it is built too. */
    private void dropMaterializedReaders(Attachments old) {
        old.materializedReaders().forEach((reader, above) -> {
            if (step.existing().orElseThrow().rebuiltInRun().containsAll(above)) {
                session.execute("drop materialized view if exists " + dialect.name(reader) + " cascade");
            }
        });
    }

    private boolean isReplacedLater(Attachments.DependentView view) {
        return step.existing().orElseThrow().rebuiltInRun().contains(view.name())
                || view.name().name().startsWith(Catalog.SCRATCH_PREFIX);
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
        // A table with such a reader is refilled, and never exchanged.
        if (present != RelationKind.TABLE) {
            dropMaterializedReaders(old);
        }
        List<Attachments.DependentView> views = old.views();
        List<String> behaviour = present == RelationKind.VIEW && freshKind == present ? old.viewBehaviour() : List.of();
        old.copyStatements(fresh, freshKind).forEach(session::execute);
        if (views.isEmpty()) {
            session.execute("drop " + present + " " + dialect.name(name));
            rename(fresh, name);
            behaviour.forEach(session::execute);
            return;
        }
        Relation retired = spareBeside(name);
        rename(name, retired);
        rename(fresh, name);
        behaviour.forEach(session::execute);
        views.forEach(this::rebind);
        dropRetired(retired, present);
    }

    private void dropRetired(Relation retired, RelationKind kind) {
        ExclusiveLock.tryOut(session, "drop " + kind + " " + dialect.name(retired))
                .ifPresent(stillRead -> {
                    if (!leftRetired) {
                        throw stillRead;
                    }
                });
    }

    private void rebind(Attachments.DependentView view) {
        if (ExclusiveLock.tryOut(
                        session, view.create("create or replace", dialect.name(view.name()), view.definition()))
                .isEmpty()) {
            return;
        }
        if (isReplacedLater(view)) {
            leftRetired = true;
            return;
        }
        // Its columns change type, which takes a new view, and so the same again for the views on it.
        Relation fresh = spareBeside(view.name());
        ExclusiveLock.tryOut(session, view.create("create", dialect.name(fresh), view.definition()))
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
