package dev.sqlwarehouse.run;

import dev.sqlwarehouse.compile.Manifest;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.Dialect;
import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import dev.sqlwarehouse.state.StateSchema;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What the warehouse holds as a run begins. */
public record Survey(Catalog.Listing listing, StateSchema state, Owners owners, Dialect dialect) {
    public static Survey take(Session session, Manifest manifest, String stateSchema) {
        Catalog.Listing listing = session.list(schemas(manifest, stateSchema));
        var state = new StateSchema(session, stateSchema, listing);
        return new Survey(listing, state, new Owners(session, state), session.dialect());
    }

    /** Every schema that the project may write. */
    public static Set<String> schemas(Manifest manifest, String stateSchema) {
        Set<String> schemas = new TreeSet<>(Set.of(stateSchema));
        manifest.stored(manifest.nodes().keySet())
                .forEach(node -> schemas.add(node.relation().schema()));
        return schemas;
    }

    public Optional<RelationKind> kindOf(Relation relation) {
        return Optional.ofNullable(listing.relations().get(dialect.identity(relation)));
    }

    boolean hasSchema(String schema) {
        return listing.schemas()
                .contains(dialect.identity(new Relation(schema, "")).schema());
    }
}
