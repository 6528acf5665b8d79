package dev.sqlwarehouse.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.catalog.ViewGraph;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.NodeLogic;
import dev.sqlwarehouse.state.Owners;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds, and drops, what a project built and no longer defines. */
public final class Pruner {
    private final Session session;
    private final WarehouseState warehouse;
    private final Catalog.Listing listing;
    private final List<Owners.Owner> orphans;

    public Pruner(Session session, Manifest manifest, WarehouseState warehouse, String stateSchema) {
        this.session = session;
        this.warehouse = warehouse;
        Dialect dialect = session.dialect();
        Set<Relation> defined = Stream.concat(
                        manifest.written(manifest.nodes().keySet()).stream(),
                        manifest.all(Source.class).stream().map(Source::relation))
                .map(dialect::identity)
                .collect(Collectors.toCollection(HashSet::new));
        manifest.all(Buildable.class).stream()
                .filter(node -> warehouse.kindOf(node.relation()).isEmpty())
                .flatMap(node -> node.formerRelation().stream())
                .forEach(yetToBeRenamed -> defined.add(dialect.identity(yetToBeRenamed)));
        List<Owners.Owner> undefined = warehouse.owners().all().stream()
                .filter(owner -> owner.project().equals(manifest.project())
                        && !defined.contains(dialect.identity(owner.relation())))
                .toList();
        this.listing = session.catalog()
                .list(Stream.concat(
                                Stream.of(stateSchema),
                                undefined.stream().map(owner -> owner.relation().schema()))
                        .collect(toSet()));
        this.orphans = undefined.stream()
                .filter(owner -> Optional.ofNullable(listing.relations().get(dialect.identity(owner.relation())))
                        .filter(owner::mayHaveBuilt)
                        .isPresent())
                .toList();
    }

    public List<Owners.Owner> orphans() {
        return orphans;
    }

    /** Returns why each of these stays: its rows cannot be built again, and it is not {@code named}. */
    public Map<Relation, String> irreplaceable(List<Owners.Owner> among, Predicate<Owners.Owner> named) {
        Map<String, String> built = new HashMap<>();
        among.forEach(owner -> warehouse
                .history()
                .lastSuccess(owner.nodeId())
                .ifPresent(entry -> built.put(owner.nodeId(), entry.fingerprint())));
        Map<String, NodeLogic> versions = warehouse.logic().read(built, session::query);
        Map<Relation, String> kept = new LinkedHashMap<>();
        among.stream()
                .filter(owner -> owner.kind().keepsHistory() && !named.test(owner))
                .filter(owner -> owner.kind().isIrreplaceable()
                        || Optional.ofNullable(versions.get(owner.nodeId()))
                                .filter(version -> version.traits().allowsRebuild())
                                .isEmpty())
                .forEach(owner -> kept.put(
                        owner.relation(),
                        "it holds history that cannot be rebuilt; -Dselect="
                                + owner.relation().name() + " drops it all the same"));
        return kept;
    }

    /** Drops these orphans, but for those that a remaining view reads. Returns why each of those stays. */
    public Map<Relation, String> drop(List<Relation> doomed) {
        Map<Relation, String> kept = new LinkedHashMap<>();
        var views =
                new ViewGraph(doomed.isEmpty() ? List.of() : session.catalog().views());
        Map<Relation, RelationKind> droppable = new LinkedHashMap<>();
        for (Relation relation : doomed) {
            RelationKind kind =
                    requireNonNull(listing.relations().get(session.dialect().identity(relation)));
            views.over(List.of(relation)).stream()
                    .map(Catalog.View::name)
                    .filter(view ->
                            doomed.stream().noneMatch(other -> other.lowerCase().equals(view.lowerCase())))
                    .findFirst()
                    .ifPresentOrElse(
                            view -> kept.put(relation, "the view " + view + " reads it"),
                            () -> droppable.put(relation, kind));
        }
        kept.putAll(ScratchCleanup.dropAll(session, droppable));
        List<Relation> dropped =
                doomed.stream().filter(relation -> !kept.containsKey(relation)).toList();
        dropped.stream()
                .flatMap(reader -> warehouse
                        .positions()
                        .sideTablesOf(reader, listing.relations().keySet())
                        .stream())
                .forEach(table -> session.writer().discard(table, RelationKind.TABLE));
        warehouse.owners().release(session, dropped);
        return kept;
    }
}
