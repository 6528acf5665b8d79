package dev.sqlwarehouse.run;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.HookWriters;
import dev.sqlwarehouse.materialize.plan.InputCache;
import dev.sqlwarehouse.materialize.plan.LogicChanges;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.rename.PendingRenames;
import dev.sqlwarehouse.run.tests.FailureViews;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.BuiltLogic;
import dev.sqlwarehouse.state.LastSql;
import dev.sqlwarehouse.state.Owners;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.RunHistory;
import dev.sqlwarehouse.state.StateSchema;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Describes what the warehouse holds as a run begins. */
public record WarehouseState(
        Catalog.Listing listing,
        StateSchema state,
        Owners owners,
        Positions positions,
        RunHistory history,
        Dialect dialect) {
    public static WarehouseState read(Session session, Manifest manifest, String stateSchema) {
        return read(session, manifest.project(), session.catalog().list(schemas(manifest, stateSchema)), stateSchema);
    }

    /** The listing must include the state schema. */
    public static WarehouseState read(Session session, String project, Catalog.Listing listing, String stateSchema) {
        var state = new StateSchema(session, stateSchema, listing);
        return new WarehouseState(
                listing,
                state,
                new Owners(session, state),
                new Positions(session, state),
                new RunHistory(session, state, project),
                session.dialect());
    }

    /** Returns every schema that the project may write. */
    public static Set<String> schemas(Manifest manifest, String stateSchema) {
        Set<String> schemas = new TreeSet<>(Set.of(stateSchema));
        manifest.written(manifest.nodes().keySet()).forEach(relation -> schemas.add(relation.schema()));
        return schemas;
    }

    public Optional<RelationKind> kindOf(Relation relation) {
        return Optional.ofNullable(listing.relations().get(dialect.identity(relation)));
    }

    public boolean isMissing(Buildable node) {
        return kindOf(node.relation()).isEmpty()
                && (node.script().isEmpty()
                        || history.lastSuccess(node.id()).isEmpty()
                        || owners.of(node.relation())
                                .filter(owner -> owner.kind() == NodeKind.UNLISTED)
                                .isEmpty());
    }

    /** A goal without {@code -Dbase} must not work in a sandbox's schema. */
    public void refuseIfSandbox(String schema) {
        positions.sandbox().get().ifPresent(mark -> {
            throw mark.refusalAsBase(schema);
        });
    }

    public LastSql lastSql() {
        return new LastSql(positions, dialect);
    }

    PendingRenames renames(Planning planning) {
        return new PendingRenames(planning.manifest(), planning.catalog(), owners, dialect);
    }

    public BuiltLogic logic() {
        return new BuiltLogic(state, dialect);
    }

    public boolean hasSchema(String schema) {
        return listing.schemas()
                .contains(dialect.identity(new Relation(schema, "")).schema());
    }

    /** Returns whether a build of these nodes would first rename a table or a column. */
    public boolean hasPendingRenames(Session session, Manifest manifest, Set<String> ids) {
        var renames =
                new PendingRenames(manifest, new Catalog(session, listing, List.of(), List.of()), owners, dialect);
        return manifest.stored(manifest.dag().withAncestors(ids, Integer.MAX_VALUE)).stream()
                .filter(node ->
                        ids.contains(node.id()) || kindOf(node.relation()).isEmpty())
                .anyMatch(node -> renames.isPending(node, session::describe));
    }

    public Planning planning(Session session, Manifest manifest, Set<String> selected) {
        return planning(session, manifest, selected, () -> true);
    }

    /** {@code isAlone} says whether the run has had the warehouse to itself so far. */
    Planning planning(Session session, Manifest manifest, Set<String> selected, BooleanSupplier isAlone) {
        List<Relation> built = Stream.concat(
                        manifest.stored(selected).stream()
                                .flatMap(node -> Stream.concat(
                                        Stream.of(node.relation()),
                                        node
                                                .formerRelation()
                                                .filter(former ->
                                                        kindOf(node.relation()).isEmpty())
                                                .stream())),
                        FailureViews.inTheWay(manifest, selected, this).stream()
                                .map(test -> test.failures().orElseThrow()))
                .toList();
        return new Planning(
                manifest,
                view -> selected.contains(view.id()) || history.isCurrent(view)
                        ? lastSql().asDefined(manifest, view)
                        : Optional.empty(),
                positions,
                owners,
                new Catalog(
                        session,
                        listing,
                        built,
                        manifest.written(manifest.nodes().keySet())),
                new InputCache(isAlone),
                new LogicChanges(manifest, selected, history, positions, logic()),
                new HookWriters(manifest));
    }

    public BuildTarget target(Buildable node, Catalog catalog, StagingArea staging) {
        return new BuildTarget(
                node,
                node.relation(),
                catalog.existing(node.relation()),
                owners.of(node.relation())
                        .filter(owner -> catalog.existing(node.relation())
                                .filter(present -> !owner.mayHaveBuilt(present.kind()))
                                .isEmpty())
                        .map(Owners.Owner::kind),
                staging);
    }

    /** Makes a goal that cannot drop these relations work as if they were gone. */
    public void hide(Collection<Relation> relations) {
        relations.forEach(relation -> listing.relations().remove(dialect.identity(relation)));
    }
}
