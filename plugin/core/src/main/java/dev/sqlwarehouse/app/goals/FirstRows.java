package dev.sqlwarehouse.app.goals;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.report.rows.RowFormat;
import dev.sqlwarehouse.run.FailureMessages;
import dev.sqlwarehouse.sql.Column;
import java.util.ArrayList;
import java.util.List;

/** Prints the first rows of the few relations that a save has built. */
final class FirstRows {
    private static final int MOST_NODES = 3;
    private static final int MOST_ROWS = 10;

    private FirstRows() {}

    static void print(Session session, List<Buildable> built, Log log) {
        for (Buildable node : built.subList(0, Math.min(MOST_NODES, built.size()))) {
            List<Column> columns = new ArrayList<>();
            List<Row> rows = new ArrayList<>();
            try {
                session.read(
                        "select * from " + session.dialect().name(node.relation()) + " limit " + MOST_ROWS,
                        MOST_ROWS,
                        found -> {
                            columns.addAll(found);
                            return rows::add;
                        });
                log.info(node.name() + (rows.size() == MOST_ROWS ? ", first rows" : "") + ":\n"
                        + RowFormat.TABLE.print(columns, rows).stripTrailing());
            } catch (DatabaseException failure) {
                log.write(Log.Level.ERROR, FailureMessages.describe(node.info().location(), node.queries(), failure));
            }
        }
    }
}
