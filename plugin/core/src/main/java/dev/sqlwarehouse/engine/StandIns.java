package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.HoleBinder;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Puts other rows in place of relations, for SQL that no template gave: a view's definition, or a planner's statement. */
public final class StandIns {
    private final Dialect dialect;
    private final Map<String, Referent> referents = new HashMap<>();
    private final Map<String, String> rowsById = new HashMap<>();

    public StandIns(Dialect dialect) {
        this.dialect = dialect;
    }

    /** {@code rows} is a table or a query in parentheses. */
    public void put(Relation relation, String rows) {
        String id = dialect.name(dialect.identity(relation));
        String name = dialect.name(relation);
        referents.put(id, new Referent(id, relation, name, name, relation.name(), dialect.quote(relation.name())));
        rowsById.put(id, rows);
    }

    /** Runs work on the SQL that reads the stand-ins. */
    public <T> T reading(String sql, Function<String, T> work) {
        return DatabaseException.filling(
                HoleBinder.bind(Sql.of(sql), referents.values(), dialect::identity), rowsById, work);
    }
}
