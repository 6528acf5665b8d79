package dev.sqlwarehouse.engine.trino;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.StandIns;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;

/** A Trino view keeps the columns that it was made with, and stops working when those of its query change. */
record StaleViews(Session session, List<Catalog.View> views) {
    /** Refuses columns that a view could not read. Returns whether the views will have to be defined again. */
    boolean checkAgainst(Relation relation, Supplier<List<Column>> newColumns) {
        if (views.isEmpty()) {
            return false;
        }
        String all = "select * from " + session.dialect().name(relation);
        List<Column> columns = newColumns.get();
        if (session.bindFailure(all).isEmpty() && stored(session.describe(all)).equals(stored(columns))) {
            return false;
        }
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
        return true;
    }

    private List<String> stored(List<Column> columns) {
        return columns.stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT) + " "
                        + session.dialect().type(column.type()))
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
