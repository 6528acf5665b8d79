package dev.sqlwarehouse.engine.catalog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Holds what the database holds, read at once so that no node has to ask, and read again only where other runs write too. */
public final class Catalog {
    /** The name of every scratch relation starts with this. */
    public static final String SCRATCH_PREFIX = "__wh_";

    /** Holds a view, with the text that defines it. */
    public record View(Relation name, String definition) {}

    /** Holds an index, with the statement that creates it where the engine will not look that up itself. */
    public record Index(Relation table, String name, String definition) {}

    /**
     * Holds what an engine lists. Only one for which it is cheap lists views.
     *
     * @param partlyHidden the tables of which this user may not see every row
     */
    public record Listing(
            Set<String> schemas,
            Map<Relation, RelationKind> relations,
            List<View> views,
            List<Index> indexes,
            Set<Relation> partlyHidden) {
        public static Listing empty() {
            return new Listing(new HashSet<>(), new HashMap<>(), new ArrayList<>(), new ArrayList<>(), new HashSet<>());
        }
    }

    private final Dialect dialect;
    private final Map<Relation, RelationKind> relations;
    private final Set<Relation> replaced;
    private final Set<Relation> ofProject;
    private final Map<Relation, List<Index>> indexes;
    private volatile Set<Relation> partlyHidden;
    private final ViewGraph keptViews;

    /** {@code toReplace} are the relations that this run builds; as views, they never block another's rebuild. */
    public Catalog(Session session, Listing listing, Collection<Relation> toReplace, Collection<Relation> ofProject) {
        this.dialect = session.dialect();
        this.relations = new ConcurrentHashMap<>(listing.relations());
        this.replaced = toReplace.stream().map(dialect::identity).collect(toSet());
        this.ofProject = ofProject.stream().map(dialect::identity).collect(toSet());
        this.indexes = new ConcurrentHashMap<>(indexesOf(listing));
        this.partlyHidden = listing.partlyHidden();
        var kept = new ViewGraph(listing.views().stream()
                .filter(view -> !replaced.contains(dialect.identity(view.name())))
                .toList());
        this.keptViews = new ViewGraph(ViewGraph.working(session, kept.over(toReplace)));
    }

    private Map<Relation, List<Index>> indexesOf(Listing listing) {
        return listing.indexes().stream().collect(groupingBy(index -> dialect.identity(index.table())));
    }

    /** Lists again. No publish is noted meanwhile, so none can be undone by a listing from before it. */
    public synchronized Listing catchUp(Supplier<Listing> list) {
        Listing listing = list.get();
        relations.putAll(listing.relations());
        relations.keySet().retainAll(listing.relations().keySet());
        Map<Relation, List<Index>> listed = indexesOf(listing);
        indexes.putAll(listed);
        indexes.keySet().retainAll(listed.keySet());
        partlyHidden = listing.partlyHidden();
        return listing;
    }

    public Optional<ExistingRelation> existing(Relation relation) {
        Relation identity = dialect.identity(relation);
        return Optional.ofNullable(relations.get(identity))
                .map(kind -> new ExistingRelation(
                        relation,
                        kind,
                        indexes.getOrDefault(identity, List.of()),
                        keptViews.over(List.of(relation)),
                        replaced,
                        ofProject,
                        Set.of()));
    }

    public boolean isBuiltInRun(Relation relation) {
        return replaced.contains(dialect.identity(relation));
    }

    public boolean hidesRowsOf(Relation table) {
        return partlyHidden.contains(dialect.identity(table));
    }

    /** Takes note of a publish, for a node that publishes again in the same run. */
    public synchronized void published(List<Step> steps) {
        for (Step step : steps) {
            if (step instanceof Step.Replace replace) {
                relations.put(dialect.identity(replace.target()), replace.kind());
            } else if (step instanceof Step.Rename rename) {
                Relation from = dialect.identity(rename.existing().relation());
                relations.remove(from);
                relations.put(dialect.identity(rename.to()), rename.existing().kind());
                indexes.remove(from);
                indexes.put(
                        dialect.identity(rename.to()),
                        rename.existing().indexes().stream()
                                .map(index -> rename.applyTo(index, dialect))
                                .toList());
            } else if (step instanceof Step.CreateTable create) {
                relations.put(dialect.identity(create.table()), RelationKind.TABLE);
            } else if (step instanceof Step.CreateIndex create) {
                indexes.merge(
                        dialect.identity(create.index().table()),
                        List.of(create.index()),
                        (others, own) ->
                                Stream.concat(others.stream(), own.stream()).toList());
            } else if (step instanceof Step.DropIndex drop) {
                indexes.computeIfPresent(
                        dialect.identity(drop.table()),
                        (table, all) -> all.stream()
                                .filter(index -> !index.name().equals(drop.name()))
                                .toList());
            }
        }
    }

    /** Takes note that one of the plugin's own tables has another name. */
    public synchronized void moved(Relation table, Relation to) {
        relations.remove(dialect.identity(table));
        relations.put(dialect.identity(to), RelationKind.TABLE);
    }

    /** Returns the refusal to rebuild a relation under a view that would stop working. */
    public static WarehouseException viewNoLongerFits(Relation view, Relation target, String reason) {
        return new WarehouseException(
                "the view " + view + " no longer fits the new " + target + ": "
                        + reason.lines().findFirst().orElse(""),
                "if the view is a model, select it too (-Dselect=" + target.name() + "+); otherwise change or drop it");
    }

    /** Returns the refusal to rebuild a table without an index that it has. */
    public static WarehouseException indexNoLongerFits(String index, Relation target, String reason) {
        return new WarehouseException(
                "the index " + index + " no longer fits the new " + target + ": " + reason,
                "mend the rows or the columns, or drop the index");
    }

    /** Returns all relations under their {@link Dialect#identity} names. */
    public Set<Relation> relations() {
        return relations.keySet();
    }
}
