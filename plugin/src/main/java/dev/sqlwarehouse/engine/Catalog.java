package dev.sqlwarehouse.engine;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the database held when the run began, read at once so that no node has to ask. */
public final class Catalog {
    /** How the name of every scratch relation starts. */
    public static final String SCRATCH_PREFIX = "__wh_";

    /** A view, with the text that defines it. */
    public record View(Relation name, String definition) {}

    /** An index, with the statement that creates it where the engine will not look that up itself. */
    public record Index(Relation table, String name, String definition) {}

    /** What an engine lists. One that tracks dependencies itself leaves views out. */
    public record Listing(
            Set<String> schemas, Map<Relation, RelationKind> relations, List<View> views, List<Index> indexes) {}

    private final Dialect dialect;
    private final Map<Relation, RelationKind> relations;
    private final Set<Relation> replaced;
    private final Map<Relation, List<Index>> indexes;
    private final Map<String, List<View>> keptViewsByWord = new HashMap<>();

    /** {@code toReplace} are the relations that this run builds; as views, they never block another's rebuild. */
    public Catalog(Session session, Listing listing, Collection<Relation> toReplace) {
        this.dialect = session.dialect();
        this.relations = new ConcurrentHashMap<>(listing.relations());
        this.replaced = toReplace.stream().map(dialect::identity).collect(toSet());
        this.indexes = listing.indexes().stream().collect(groupingBy(index -> dialect.identity(index.table())));
        listing.views().stream()
                .filter(view -> !replaced.contains(dialect.identity(view.name())))
                .forEach(view -> wordsOf(view)
                        .forEach(word -> keptViewsByWord
                                .computeIfAbsent(word, unused -> new ArrayList<>())
                                .add(view)));
        Set<View> broken = viewsOver(toReplace).stream()
                .filter(view -> session.bindFailure("select * from " + dialect.name(view.name()))
                        .isPresent())
                .collect(toSet());
        keptViewsByWord.values().forEach(views -> views.removeIf(broken::contains));
    }

    public Optional<ExistingRelation> existing(Relation relation) {
        Relation identity = dialect.identity(relation);
        return Optional.ofNullable(relations.get(identity))
                .map(kind -> new ExistingRelation(
                        relation,
                        kind,
                        indexes.getOrDefault(identity, List.of()),
                        viewsOver(List.of(relation)),
                        replaced));
    }

    /** Takes note of a publish, for a node that publishes again in the same run. */
    public void published(List<Step> steps) {
        for (Step step : steps) {
            if (step instanceof Step.Replace replace) {
                relations.put(dialect.identity(replace.target()), replace.kind());
            } else if (step instanceof Step.CreateTable create) {
                relations.put(dialect.identity(create.table()), RelationKind.TABLE);
            }
        }
    }

    // A view that merely uses the same word is checked needlessly, which does no harm.
    private List<View> viewsOver(Collection<Relation> read) {
        Set<View> found = new LinkedHashSet<>();
        Deque<Relation> open = new ArrayDeque<>(read);
        while (!open.isEmpty()) {
            for (View view :
                    keptViewsByWord.getOrDefault(open.remove().lowerCase().name(), List.of())) {
                if (found.add(view)) {
                    open.add(view.name());
                }
            }
        }
        return List.copyOf(found);
    }

    private static Set<String> wordsOf(View view) {
        return SqlScanner.tokens(view.definition()).stream()
                .filter(Token::isName)
                .map(Token::name)
                .collect(toSet());
    }

    /** The refusal to rebuild a relation under a view that would stop working. */
    public static WarehouseException viewNoLongerFits(Relation view, Relation target, String reason) {
        return new WarehouseException(
                "the view " + view + " no longer fits the new " + target + ": "
                        + reason.lines().findFirst().orElse(""),
                "if the view is a model, select it too (-Dselect=" + target.name() + "+); otherwise change or drop it");
    }

    /** The refusal to rebuild a table without an index that it has. */
    public static WarehouseException indexNoLongerFits(String index, Relation target, String reason) {
        return new WarehouseException(
                "the index " + index + " no longer fits the new " + target + ": " + reason,
                "mend the rows or the columns, or drop the index");
    }
}
