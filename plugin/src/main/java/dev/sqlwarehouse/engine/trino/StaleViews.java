package dev.sqlwarehouse.engine.trino;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.ExistingRelation;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.StandIns;
import dev.sqlwarehouse.engine.ViewGraph;
import dev.sqlwarehouse.engine.dialect.Dialect;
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
    /**
     * The views that will have to be defined again once the relation has its new columns. Refuses columns that one could not
     * read. Listing views is slow on a large catalog, so that is done only where the columns change.
     */
    static Optional<StaleViews> of(Session session, ExistingRelation existing, Supplier<List<Column>> newColumns) {
        Dialect dialect = session.dialect();
        List<Column> columns = newColumns.get();
        if (stored(dialect, columns).equals(stored(dialect, presentColumns(session, existing.relation())))) {
            return Optional.empty();
        }
        var stale = new StaleViews(session, keptOver(session, existing));
        stale.refuseUnlessTheyFit(existing.relation(), columns);
        return Optional.of(stale);
    }

    private static List<Catalog.View> keptOver(Session session, ExistingRelation existing) {
        var kept = new ViewGraph(session.views().stream()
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
            if (failure.kind() != DatabaseException.Kind.REJECTED) {
                throw failure;
            }
            return List.of();
        }
    }

    private void refuseUnlessTheyFit(Relation relation, List<Column> columns) {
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
        String name = session.dialect().name(view.name());
        String create = session.query("show create view " + name).get(0).text(0);
        session.execute(create.replaceFirst("^CREATE VIEW", "CREATE OR REPLACE VIEW"));
        return true;
    }
}
