package dev.sqlwarehouse.engine.trino;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.StandIns;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.ExistingRelation;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.catalog.ViewGraph;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.ViewSecurity;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** A Trino view keeps the columns that it was made with, and stops working when those of its query change. */
record StaleViews(Session session, List<Catalog.View> views) {
    private static final String BETWEEN = Catalog.SCRATCH_PREFIX + "between";
    /**
     * Returns the views that will have to be defined again once the relation has its new columns. Refuses columns that one
     * could not read, and a view that would pass to another owner. Listing views is slow on a large catalog, so that is done
     * only where the columns change.
     */
    static Optional<StaleViews> of(Session session, ExistingRelation existing, Supplier<List<Column>> newColumns) {
        List<Column> columns = newColumns.get();
        return of(session, existing, columns, presentColumns(session, existing.relation()));
    }

    /** Asks for a query's columns and a table's in one statement. */
    static Optional<StaleViews> of(Session session, ExistingRelation existing, String query) {
        if (existing.kind() != RelationKind.TABLE) {
            return of(session, existing, () -> session.describe(query));
        }
        List<Column> both = session.describe("select t.*, true as " + BETWEEN + ", q.* from "
                + session.dialect().name(existing.relation()) + " as t, " + SqlText.nested(query) + " as q");
        int between = Column.names(both).indexOf(BETWEEN);
        return of(session, existing, both.subList(between + 1, both.size()), both.subList(0, between));
    }

    private static Optional<StaleViews> of(
            Session session, ExistingRelation existing, List<Column> columns, List<Column> present) {
        Dialect dialect = session.dialect();
        if (stored(dialect, columns).equals(stored(dialect, present))) {
            return Optional.empty();
        }
        List<Catalog.View> stale = changedBy(session, keptOver(session, existing), existing.relation(), columns);
        stale.forEach(view -> refuseIfAnothers(session, view.name(), existing));
        return Optional.of(new StaleViews(session, stale));
    }

    private static List<Catalog.View> keptOver(Session session, ExistingRelation existing) {
        var kept = new ViewGraph(session.catalog().views().stream()
                .filter(view ->
                        !existing.rebuiltInRun().contains(session.dialect().identity(view.name())))
                .toList());
        return ViewGraph.working(session, kept.over(List.of(existing.relation())));
    }

    /** A view reads by name, and so would lose a relation that takes another. */
    static void refuseReadersOf(Session session, ExistingRelation existing, Relation newName) {
        var renamed = new StandIns(session.dialect());
        renamed.put(existing.relation(), session.dialect().name(newName));
        for (Catalog.View view : keptOver(session, existing)) {
            if (!renamed.reading(view.definition(), Function.identity()).equals(view.definition())) {
                throw Catalog.viewNoLongerFits(view.name(), newName, "it reads " + existing.relation());
            }
        }
    }

    // A view that is itself stale has none.
    private static List<Column> presentColumns(Session session, Relation relation) {
        try {
            return session.describe("select * from " + session.dialect().name(relation));
        } catch (DatabaseException failure) {
            failure.rethrowUnlessRejected();
            return List.of();
        }
    }

    /** Returns those of the views whose own columns change with the relation's. The others go on working as they are. */
    private static List<Catalog.View> changedBy(
            Session session, List<Catalog.View> views, Relation relation, List<Column> columns) {
        List<Catalog.View> changed = new ArrayList<>();
        var standIns = new StandIns(session.dialect());
        views.forEach(view -> standIns.put(view.name(), SqlText.nested(view.definition())));
        standIns.put(relation, SqlText.nested(session.dialect().noRows(columns)));
        for (Catalog.View view : views) {
            String query = view.definition();
            for (int depth = 0; depth < views.size(); depth++) {
                query = standIns.reading(query, Function.identity());
            }
            session.bindFailure(query).ifPresent(failure -> {
                throw Catalog.viewNoLongerFits(view.name(), relation, failure.getMessage());
            });
            if (!stored(session.dialect(), session.describe(query))
                    .equals(stored(session.dialect(), presentColumns(session, view.name())))) {
                changed.add(view);
            }
        }
        return changed;
    }

    /**
     * Whoever defines a view becomes its owner, and its readers would then see what this user sees. Trino does not tell who
     * the owner is, and Iceberg's connector has no ALTER VIEW REFRESH, so there is no way to keep one.
     */
    private static void refuseIfAnothers(Session session, Relation view, ExistingRelation existing) {
        if (!existing.ofProject().contains(session.dialect().identity(view))
                && StoredView.read(session, view).security() == ViewSecurity.DEFINER) {
            throw new WarehouseException(
                    "the new columns of " + existing.relation() + " would leave the view " + view
                            + " stale, and to define it again would have it read with this user's rights in place of its owner's",
                    "have its owner make it SECURITY INVOKER, name only columns that stay as they are, or drop it until this has run");
        }
    }

    private static List<String> stored(Dialect dialect, List<Column> columns) {
        return columns.stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT) + " " + dialect.type(column.type()))
                .toList();
    }

    /** Goes round until all are done, since a view can only be made once those that it reads work again. */
    void redefine() {
        List<Catalog.View> left = new ArrayList<>(views);
        boolean progressed = true;
        while (progressed && !left.isEmpty()) {
            progressed =
                    left.removeIf(view -> session.bindFailure(view.definition()).isEmpty() && redefine(view));
        }
        if (!left.isEmpty()) {
            throw new WarehouseException(
                    "the rows were published, but the view " + left.get(0).name() + " could not be defined again",
                    "create it again");
        }
    }

    private boolean redefine(Catalog.View view) {
        session.execute(StoredView.read(session, view.name()).replacement());
        return true;
    }
}
