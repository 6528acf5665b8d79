package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.ChangeStream;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.WarehouseAccess;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns SQL that one rendering has put together into what the engine can read. */
public final class ScopeRelations implements WarehouseAccess.Relations {
    /** Gives a query to read in place of a relation, if there is one. */
    public interface StandIn {
        Optional<Sql> of(Referent referent, boolean forRows);
    }

    private final NodeScope scope;
    private final Renderer renderer;
    private final List<Referent> given = new ArrayList<>();
    private StandIn standIn = (referent, forRows) -> Optional.empty();

    ScopeRelations(NodeScope scope, Renderer renderer) {
        this.scope = scope;
        this.renderer = renderer;
    }

    /** Adds a relation whose name the template gets as an argument. */
    public void give(Referent referent) {
        given.add(referent);
    }

    public void standIn(StandIn other) {
        standIn = other;
    }

    @Override
    public Sql readable(String sql, boolean forRows) {
        return readable(Sql.of(sql), forRows);
    }

    public Sql readable(Sql sql, boolean forRows) {
        Sql bound = renderer.bind(sql, known().toList());
        Map<String, Sql> queries = new HashMap<>();
        bound.referents().stream()
                .filter(referent -> bound.tablesRead().contains(referent.id()))
                .forEach(referent -> standIn.of(referent, forRows)
                        .or(() -> queryFor(referent, forRows))
                        .ifPresent(query -> queries.put(referent.id(), query)));
        return bound.inline(queries);
    }

    @Override
    public Optional<String> tableName(String relation) {
        return known().filter(referent -> referent.name().equals(relation))
                .map(Referent::tableName)
                .findFirst();
    }

    private Stream<Referent> known() {
        return Stream.concat(scope.answers().stream(), given.stream());
    }

    /** Returns what to read for an ephemeral model or a stream, which the database does not have. */
    public Optional<Sql> queryFor(Referent referent, boolean forRows) {
        for (ChangeStream stream : scope.streams()) {
            if (stream.id().equals(referent.id())) {
                if (forRows) {
                    throw new WarehouseException(
                            "only a model's own query can read the rows of the stream '" + stream.name() + "'",
                            "read its table instead");
                }
                Referent input = renderer.references().byId(stream.inputId()).orElseThrow();
                return Optional.of(renderer.bind(
                        Sql.of(ChangeStream.shape(
                                input.name(), renderer.settings().dialect())),
                        List.of(input)));
            }
        }
        return renderer.connection()
                .map(SecondPass.Connection::ephemerals)
                .filter(ephemerals -> ephemerals.has(referent.id()))
                .map(ephemerals -> ephemerals.allOf(referent, Location.NONE));
    }
}
