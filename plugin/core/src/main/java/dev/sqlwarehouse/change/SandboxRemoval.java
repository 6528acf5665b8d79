package dev.sqlwarehouse.change;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.run.ScratchCleanup;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.position.SandboxMark;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Represents the whole of a sandbox, as its own mark lists it. No project is compiled, so a branch that is broken or gone can
 * be cleared up too.
 */
public final class SandboxRemoval {
    private final String stateSchema;
    private final List<String> schemas;
    private final Catalog.Listing listing;

    /** Refuses a schema that is no sandbox. */
    public SandboxRemoval(Session session, String project, String schema) {
        this.stateSchema = CompileSettings.stateSchemaOf(schema);
        WarehouseState warehouse =
                WarehouseState.read(session, project, session.catalog().list(Set.of(schema, stateSchema)), stateSchema);
        Optional<SandboxMark> mark = warehouse.positions().sandbox().get();
        if (mark.isEmpty() && (warehouse.hasSchema(schema) || warehouse.hasSchema(stateSchema))) {
            throw new WarehouseException(
                    schema + " is not a sandbox, and -Dall drops nothing else",
                    "name a schema that was built with -Dbase; without -Dall, prune takes only what the project no longer defines");
        }
        Set<String> taken = mark.map(SandboxMark::schemas).orElse(Set.of());
        this.listing = taken.isEmpty() ? warehouse.listing() : session.catalog().list(taken);
        this.schemas = taken.stream()
                .filter(name -> listing.schemas()
                        .contains(session.dialect()
                                .identity(new Relation(name, ""))
                                .schema()))
                .toList();
    }

    public List<String> schemas() {
        return schemas;
    }

    public List<Relation> relationsIn(String schema) {
        return listing.relations().keySet().stream()
                .filter(relation -> relation.schema().equalsIgnoreCase(schema))
                .sorted(Comparator.comparing(Relation::name))
                .toList();
    }

    /** Drops all but the state schema, which holds the mark, and on some engines the lock. */
    public void dropBuilt(Session session, Log log) {
        drop(session, schemas.stream().filter(name -> !name.equals(stateSchema)).toList(), log);
    }

    public void dropState(Session session, Log log) {
        drop(session, List.of(stateSchema), log);
    }

    /** Relations go one by one, so that no view outside the sandbox goes with them. */
    private void drop(Session session, List<String> names, Log log) {
        Map<Relation, RelationKind> doomed = new LinkedHashMap<>();
        names.forEach(name -> relationsIn(name)
                .forEach(relation ->
                        doomed.put(relation, requireNonNull(listing.relations().get(relation)))));
        doomed.values().removeIf(RelationKind.OTHER::equals);
        ScratchCleanup.dropAll(session, doomed).forEach((relation, reason) -> {
            throw new WarehouseException(
                    relation + " cannot be dropped: " + reason, "drop what reads it, and prune again");
        });
        for (String name : names) {
            try {
                session.execute("drop schema if exists " + session.dialect().quote(name) + " cascade");
            } catch (DatabaseException failure) {
                failure.rethrowUnlessRejected();
                log.warn("The schema " + name + " is empty, but stays: " + failure.getMessage());
            }
        }
    }
}
