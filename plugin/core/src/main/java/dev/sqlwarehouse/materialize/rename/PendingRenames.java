package dev.sqlwarehouse.materialize.rename;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.ExistingRelation;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.Owners;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Finds what {@code renamed_from} has yet to rename. The names in the warehouse tell, so a rename that is done is not done again. */
public record PendingRenames(Manifest manifest, Catalog catalog, Owners owners, Dialect dialect) {
    /** This is checked before a run starts, since by then another node may have written to the table that was to be renamed. */
    public void refuseClashes(Set<String> selected) {
        var problems = new Problems();
        List<Buildable> all = manifest.stored(manifest.nodes().keySet());
        for (Buildable node : all) {
            waiting(node)
                    .ifPresent(
                            former -> all.stream()
                                    .filter(other -> !other.id().equals(node.id())
                                            && (selected.contains(node.id()) || selected.contains(other.id())))
                                    .filter(other -> isAt(other.relation(), former)
                                            || (other.id().compareTo(node.id()) < 0
                                                    && waiting(other)
                                                            .filter(its -> isAt(its, former))
                                                            .isPresent()))
                                    .forEach(
                                            other -> problems.add(
                                                    node.info().config().locationOf("renamed_from"),
                                                    former + " is to become " + node.relation() + ", but "
                                                            + other.name() + " claims it too; nothing was written",
                                                    "rename it in a run of its own first; or if it is not this node's table, remove renamed_from")));
        }
        problems.throwIfAny();
    }

    private boolean isAt(Relation one, Relation other) {
        return dialect.identity(one).equals(dialect.identity(other));
    }

    /** Returns the former relation, if that alone exists. */
    private Optional<Relation> waiting(Buildable node) {
        return node.formerRelation()
                .filter(former -> catalog.existing(former).isPresent()
                        && catalog.existing(node.relation()).isEmpty());
    }

    private boolean isAnothers(Relation former) {
        return manifest.stored(manifest.nodes().keySet()).stream().anyMatch(other -> isAt(other.relation(), former));
    }

    public Optional<Step.Rename> of(Buildable node, Function<String, List<Column>> describe) {
        Optional<Relation> former = waiting(node).filter(relation -> !isAnothers(relation));
        former.ifPresent(relation -> refuseUnlessOwn(node, relation));
        return catalog.existing(former.orElse(node.relation()))
                .map(existing -> new Step.Rename(existing, node.relation(), columns(node, existing, describe)))
                .filter(step -> step.moves() || !step.columns().isEmpty());
    }

    public boolean isPending(Buildable node, Function<String, List<Column>> describe) {
        return waiting(node).filter(former -> !isAnothers(former)).isPresent()
                || catalog.existing(node.relation())
                        .filter(existing -> !columns(node, existing, describe).isEmpty())
                        .isPresent();
    }

    private void refuseUnlessOwn(Buildable node, Relation former) {
        boolean foreign = owners.of(former)
                        .filter(owner -> !owner.project().equals(manifest.project()))
                        .isPresent()
                || manifest.all(Source.class).stream().anyMatch(source -> isAt(source.relation(), former))
                || !List.of(RelationKind.TABLE, RelationKind.VIEW)
                        .contains(catalog.existing(former).orElseThrow().kind());
        if (foreign) {
            throw new WarehouseException(
                    node.info().config().locationOf("renamed_from"),
                    former + " is a source, or is not this project's to rename",
                    "name the relation that this node built before, or remove renamed_from");
        }
    }

    private List<Map.Entry<String, String>> columns(
            Buildable node, ExistingRelation existing, Function<String, List<Column>> describe) {
        List<ColumnDefinition> renamed = node.describedColumns().stream()
                .filter(column -> column.renamedFrom().isPresent())
                .toList();
        if (renamed.isEmpty() || existing.kind() != RelationKind.TABLE) {
            return List.of();
        }
        List<Column> present = new ArrayList<>(describe.apply("select * from " + dialect.name(existing.relation())));
        List<Map.Entry<String, String>> pairs = new ArrayList<>();
        // One rename may free the name that another takes.
        for (int round = 0; round < renamed.size(); round++) {
            for (ColumnDefinition column : renamed) {
                boolean done = Column.find(present, column.name()).isPresent()
                        || pairs.stream().anyMatch(pair -> pair.getValue().equalsIgnoreCase(column.name()));
                Optional<Column> old = Column.find(present, column.renamedFrom().orElseThrow());
                if (!done && old.isPresent()) {
                    present.remove(old.get());
                    pairs.add(Map.entry(old.get().name(), spelled(column, node)));
                }
            }
        }
        return pairs;
    }

    // The engine folds a name that the query does not quote.
    private String spelled(ColumnDefinition column, Buildable node) {
        boolean exact = column.quoted()
                || node.queries().isEmpty()
                || node.queries().get(0).text().contains(dialect.quote(column.name()))
                || dialect.identity(new Relation("", "A")).name().equals("a");
        return exact ? column.name() : column.name().toLowerCase(Locale.ROOT);
    }

    /** Returns what to say where a node has begun a new table beside the one with its history. */
    public List<String> warnings(Buildable node) {
        return bothExist(node).stream().toList();
    }

    /**
     * Returns where the node's history lay before its user moved the table. It is refused while that old table stands, since
     * the node would begin a second history. {@code list} tells what some schemas hold.
     */
    public Optional<Relation> movedFrom(
            Buildable node, RunOptions options, Function<Set<String>, Catalog.Listing> list) {
        boolean startsAfresh = node.kind() == NodeKind.INCREMENTAL
                && node.info().config().fullRefresh().orElse(options.fullRefresh());
        boolean exists = catalog.existing(node.relation()).isPresent();
        if (!node.kind().keepsHistory()
                || startsAfresh
                || (exists && owners.of(node.relation()).isPresent())
                || waiting(node).isPresent()) {
            return Optional.empty();
        }
        Optional<Relation> former = owners.all().stream()
                .filter(owner -> owner.project().equals(manifest.project())
                        && owner.kind().keepsHistory()
                        && !isAt(owner.relation(), node.relation()))
                .filter(owner -> owner.nodeId().equals(node.id())
                        || node.info()
                                .config()
                                .renamedFrom()
                                .filter(owner.relation().name()::equalsIgnoreCase)
                                .isPresent())
                .map(Owners.Owner::relation)
                .filter(old -> !isAnothers(old))
                .reduce((earlier, later) -> later);
        former.filter(old -> list.apply(Set.of(old.schema())).relations().containsKey(dialect.identity(old)))
                .ifPresent(old -> {
                    throw new WarehouseException(
                            "its history is in " + old + ", and it would begin another in " + node.relation()
                                    + "; nothing was written",
                            (old.schema().equalsIgnoreCase(node.relation().schema())
                                            ? "set renamed_from=\"" + old.name() + "\""
                                            : "restore its schema, or move that table to "
                                                    + node.relation().schema())
                                    + "; if that history is not wanted, "
                                    + (node.kind() == NodeKind.INCREMENTAL
                                            ? "pass -DfullRefresh"
                                            : "drop the old table"));
                });
        return former.filter(old -> exists);
    }

    private Optional<String> bothExist(Buildable node) {
        return node.formerRelation()
                .filter(former -> node.kind().keepsHistory()
                        && catalog.existing(node.relation()).isPresent()
                        && catalog.existing(former).isPresent()
                        && owners.of(former)
                                .filter(owner -> owner.kind().keepsHistory())
                                .isPresent()
                        && !isAnothers(former))
                .map(former -> "both " + former + " and " + node.relation()
                        + " exist, so nothing was renamed; drop the one whose history is not wanted");
    }
}
