package dev.sqlwarehouse.change;

import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Definition;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.StartStatement;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.state.Owners;
import dev.sqlwarehouse.state.RunHistory;
import dev.sqlwarehouse.state.StateSchema;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Holds a warehouse as its last builds left it, for a project to be compared with. It is read without its lock. */
public final class Baseline {
    private final String schema;
    private final WarehouseState warehouse;
    private final Map<String, Owners.Owner> byNode = new LinkedHashMap<>();

    private Baseline(String schema, Manifest manifest, WarehouseState warehouse) {
        this.schema = schema;
        this.warehouse = warehouse;
        warehouse.owners().all().stream()
                .filter(owner -> owner.project().equals(manifest.project())
                        && (owner.kind() == NodeKind.UNLISTED
                                ? manifest.nodes().containsKey(owner.nodeId())
                                : warehouse.kindOf(owner.relation()).isPresent()))
                .forEach(owner -> byNode.put(owner.nodeId(), owner));
    }

    public static Baseline read(Session session, Manifest manifest, String schema) {
        String stateSchema = CompileSettings.stateSchemaOf(schema);
        Set<String> schemas = WarehouseState.schemas(manifest, stateSchema);
        Catalog.Listing listing = session.catalog().list(schemas);
        var owners = new Owners(session, new StateSchema(session, stateSchema, listing));
        boolean more = schemas.addAll(
                owners.all().stream().map(owner -> owner.relation().schema()).toList());
        return new Baseline(
                schema,
                manifest,
                WarehouseState.read(
                        session, manifest.project(), more ? session.catalog().list(schemas) : listing, stateSchema));
    }

    public String schema() {
        return schema;
    }

    public WarehouseState warehouse() {
        return warehouse;
    }

    /** Returns what was last built for the node, under whatever name and schema. */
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

    /** Returns whether its last run had this statement. One from before such records were kept is taken to have had it. */
    public boolean hasRun(StartStatement statement) {
        return warehouse.positions().startStatements().get().contains(statement.digest())
                || warehouse.history().lastRun().entries().stream()
                        .noneMatch(entry -> Definition.coversSurroundings(entry.fingerprint())
                                || (entry.kind().equals(RunHistory.HOOK)
                                        && entry.status().isSuccess()));
    }

    /** Returns the node of each of its relations. */
    Collection<Owners.Owner> owners() {
        return byNode.values();
    }

    public void refuseUnlessBuilt(String project) {
        if (owners().isEmpty()) {
            throw new WarehouseException(
                    "-Dbase names " + schema + ", where nothing of " + project + " has been built",
                    "name the schema that production builds in, in the same database, after one build by this plugin");
        }
    }
}
