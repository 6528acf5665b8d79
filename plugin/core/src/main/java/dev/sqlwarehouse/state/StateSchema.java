package dev.sqlwarehouse.state;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** Represents the reserved schema, and the version of its layout. A table that is not there yet reads as empty. */
public final class StateSchema {
    private static final int LAYOUT_VERSION = 1;

    private final String schema;
    private final Dialect dialect;
    private final Set<Relation> present;

    /** The listing must include the schema. Refuses a layout that a later plugin wrote. */
    public StateSchema(Session session, String schema, Catalog.Listing listing) {
        this.schema = schema;
        this.dialect = session.dialect();
        this.present = ConcurrentHashMap.newKeySet();
        catchUp(listing);
        long version = present.contains(layout())
                ? session.lookUp((row, context) -> row.getLong(1), "select max(version) from " + dialect.name(layout()))
                        .get(0)
                : 0;
        if (version > LAYOUT_VERSION) {
            throw new WarehouseException(
                    "the state in " + schema + " has layout " + version + ", and this plugin knows only layout "
                            + LAYOUT_VERSION,
                    "use the later version of the plugin that wrote it");
        }
    }

    /** Takes note of the tables that another run has made. */
    public void catchUp(Catalog.Listing listing) {
        Stream.concat(Stream.of(layout()), Stream.of(StateTable.values()).map(table -> table.in(schema)))
                .filter(table -> listing.relations().containsKey(dialect.identity(table)))
                .forEach(present::add);
    }

    /** Makes every table now, so that no node has to while another run does the same. */
    public void createTables(Session session) {
        Stream.of(StateTable.values()).forEach(table -> ensure(session, table));
    }

    boolean has(StateTable table) {
        return present.contains(table.in(schema));
    }

    public String name() {
        return schema;
    }

    /** Returns the listed tables of this schema that take a small write on most runs. */
    public List<Relation> growingTables(Catalog.Listing listing) {
        return listing.relations().keySet().stream()
                .filter(table -> table.equals(dialect.identity(new Relation(schema, table.name())))
                        && table.name().matches("owners|positions|definitions|node_runs|(loads|track)_.*"))
                .toList();
    }

    private Relation layout() {
        return new Relation(schema, "layout");
    }

    /** Runs a query in which {@code %s} stands for the table. */
    <T> List<T> read(Session session, StateTable table, RowMapper<T> mapper, String query, Object... values) {
        Relation relation = table.in(schema);
        return present.contains(relation)
                ? session.lookUp(mapper, query.replace("%s", dialect.name(relation)), values)
                : List.of();
    }

    void append(Session session, StateTable table, List<List<@Nullable String>> rows) {
        if (!rows.isEmpty()) {
            session.writer().load(ensure(session, table), table.columns(), rows::forEach);
        }
    }

    synchronized Relation ensure(Session session, StateTable table) {
        create(session, layout(), "select " + LAYOUT_VERSION + " as version");
        create(session, table.in(schema), dialect.noRows(table.columns()));
        return table.in(schema);
    }

    private void create(Session session, Relation table, String query) {
        if (!present.contains(table)) {
            try {
                session.execute(dialect.createTable(table, query, TableOptions.NONE));
            } catch (DatabaseException failure) {
                // Without transactions runs take no turns, so another may just have made it.
                if (dialect.hasTransactions()
                        || session.bindFailure("select * from " + dialect.name(table))
                                .isPresent()) {
                    throw failure;
                }
            }
            present.add(table);
        }
    }
}
