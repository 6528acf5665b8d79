package dev.sqlwarehouse.change;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Catalog;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import dev.sqlwarehouse.state.StateSchema;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A warehouse as its last builds left it, for a project to be compared with. It is read without its lock. */
public final class Baseline {
    private final String schema;
    private final WarehouseState warehouse;
    private final Map<String, Owners.Owner> byNode = new LinkedHashMap<>();

    private Baseline(String schema, String project, WarehouseState warehouse) {
        this.schema = schema;
        this.warehouse = warehouse;
        warehouse.owners().all().stream()
                .filter(owner -> owner.project().equals(project)
                        && warehouse.kindOf(owner.relation()).isPresent())
                .forEach(owner -> byNode.put(owner.nodeId(), owner));
    }

    public static Baseline read(Session session, Manifest manifest, String schema) {
        String stateSchema = CompileSettings.stateSchemaOf(schema);
        Set<String> schemas = WarehouseState.schemas(manifest, stateSchema);
        Catalog.Listing listing = session.list(schemas);
        var owners = new Owners(session, new StateSchema(session, stateSchema, listing));
        boolean more = schemas.addAll(
                owners.all().stream().map(owner -> owner.relation().schema()).toList());
        return new Baseline(
                schema,
                manifest.project(),
                WarehouseState.read(session, manifest.project(), more ? session.list(schemas) : listing, stateSchema));
    }

    public String schema() {
        return schema;
    }

    public WarehouseState warehouse() {
        return warehouse;
    }

    /** What was last built for the node, under whatever name and schema. */
    public Optional<Owners.Owner> built(Buildable node) {
        return Optional.ofNullable(byNode.get(node.id()))
                .or(() -> node.info()
                        .config()
                        .renamedFrom()
                        .flatMap(former -> byNode.values().stream()
                                .filter(owner -> owner.relation().name().equalsIgnoreCase(former))
                                .min(Comparator.comparing(owner ->
                                        !owner.nodeId().startsWith(node.info().resourceType())))));
    }

    /** The same, unless a build would leave it behind and begin another relation. */
    public Optional<Owners.Owner> continued(Buildable node) {
        return built(node)
                .filter(owner -> Stream.concat(
                                Stream.of(node.relation().name()), node.info().config().renamedFrom().stream())
                        .anyMatch(owner.relation().name()::equalsIgnoreCase));
    }

    /** The node of each of its relations. */
    Collection<Owners.Owner> owners() {
        return byNode.values();
    }

    /** What no node goes on with. */
    public List<Owners.Owner> removed(Manifest manifest) {
        Set<Owners.Owner> kept = manifest.stored(manifest.nodes().keySet()).stream()
                .flatMap(node -> continued(node).stream())
                .collect(toSet());
        Set<Relation> defined = Stream.concat(
                        manifest.written(manifest.nodes().keySet()).stream(),
                        manifest.all(Source.class).stream().map(Source::relation))
                .map(warehouse.dialect()::identity)
                .collect(toSet());
        return owners().stream()
                .filter(owner -> !kept.contains(owner)
                        && !defined.contains(warehouse.dialect().identity(owner.relation())))
                .toList();
    }

    public void refuseUnlessBuilt(String project) {
        if (owners().isEmpty()) {
            throw new WarehouseException(
                    "-Dbase names " + schema + ", where nothing of " + project + " has been built",
                    "name the schema that production builds in, in the same database, after one build by this plugin");
        }
    }
}
