package dev.sqlwarehouse.compile.render;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.graph.Dag;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.sql.HoleBinder;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.stored.Fingerprint;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Inlines ephemeral models, as CTEs, into the queries that read them. */
public final class Ephemerals {

    private static final int LONGEST_PLAIN_NAME = 50;
    // Each query repeats all that it inlines, so a chain costs the square of its length.
    private static final int MOST_INLINED = 200;

    private final Dialect dialect;
    private final Map<String, Rendering> byId;
    private final UnaryOperator<Rendering> current;

    public Ephemerals(Collection<Rendering> renderings, Dialect dialect) {
        this(new HashMap<>(), dialect, UnaryOperator.identity());
        renderings.stream()
                .filter(Rendering::isEphemeral)
                .forEach(model -> byId.put(model.draft().id(), model));
    }

    private Ephemerals(Map<String, Rendering> byId, Dialect dialect, UnaryOperator<Rendering> current) {
        this.byId = byId;
        this.dialect = dialect;
        this.current = current;
    }

    /** Returns these models such that those which read the warehouse are rendered again when they are first needed. */
    Ephemerals renderedAgain(UnaryOperator<Rendering> again) {
        Map<String, Rendering> done = new HashMap<>();
        return new Ephemerals(byId, dialect, model -> {
            if (model.askedWarehouse() && !done.containsKey(model.draft().id())) {
                done.put(model.draft().id(), again.apply(model));
            }
            return done.getOrDefault(model.draft().id(), model);
        });
    }

    /** Returns these models, each in another rendering. */
    public Ephemerals replacing(UnaryOperator<Rendering> other) {
        Map<String, Rendering> done = new HashMap<>();
        return new Ephemerals(
                byId, dialect, model -> done.computeIfAbsent(model.draft().id(), id -> other.apply(model)));
    }

    /** Returns whether a query with these parents inlines one that was rendered with empty lists. */
    public boolean lackAnswers(Collection<String> parents, Location reader) {
        return parents.stream().anyMatch(this::has)
                && needed(parents, reader).stream().anyMatch(model -> model.lacksAnswers(false));
    }

    /** Returns a query for all the rows of a relation, which may be one of these models. */
    public Sql allOf(Referent relation, Location reader) {
        Sql all = HoleBinder.bind(Sql.of("select * from " + relation.name()), List.of(relation), dialect::identity);
        return wrap(ctes(Set.of(relation.id()), reader), all, List.of(relation));
    }

    /** Returns the name under which queries read an ephemeral model. */
    public static Relation cte(String model) {
        boolean fits = model.getBytes(StandardCharsets.UTF_8).length <= LONGEST_PLAIN_NAME;
        return new Relation("", "__cte__" + (fits ? model : Fingerprint.of(model)));
    }

    /** Returns the query that runs {@code body}, which reads these parents. */
    public Query query(
            Sql body, Collection<String> parents, Collection<Referent> named, TextFile template, boolean lacksAnswers) {
        return new Query(
                wrap(ctes(parents, template.location()), body, named),
                body,
                template,
                lacksAnswers || lackAnswers(parents, template.location()));
    }

    /** The query is nested and not edited, so that its own WITH clause stays whatever it is. */
    public Sql wrap(List<Sql> ctes, Sql body, Collection<Referent> named) {
        if (ctes.isEmpty()) {
            return body;
        }
        // One part may spell out the name of a table for which another has a hole. Both must read the same rows.
        Set<Referent> referents = new LinkedHashSet<>(named);
        ctes.forEach(cte -> referents.addAll(cte.referents()));
        referents.removeIf(referent -> has(referent.id()));
        UnaryOperator<Sql> bound = part -> HoleBinder.bind(part, referents, dialect::identity);
        return Sql.concat(
                Sql.of("with "),
                Sql.join(",\n", ctes.stream().map(bound).toList()),
                bound.apply(body).nestedIn("\nselect * from ", " as __query"));
    }

    public boolean has(String id) {
        return byId.containsKey(id);
    }

    /** Returns the CTEs that a query with these parents needs, each after those that it reads. */
    public List<Sql> ctes(Collection<String> parents, Location reader) {
        return needed(parents, reader).stream()
                .map(model ->
                        model.sql().nestedIn(dialect.name(cte(model.draft().name())) + " as ", ""))
                .toList();
    }

    public Sql timelessSql(Collection<String> parents, Location reader) {
        return Sql.join(
                "\n",
                needed(parents, reader).stream().map(Rendering::timelessSql).toList());
    }

    public boolean holdInstant(Collection<String> parents, Location reader) {
        return needed(parents, reader).stream()
                .flatMap(model -> model.scopes().stream())
                .anyMatch(NodeScope::askedInstant);
    }

    public boolean askWarehouse(Collection<String> parents, Location reader) {
        return needed(parents, reader).stream().anyMatch(Rendering::askedWarehouse);
    }

    private List<Rendering> needed(Collection<String> parents, Location reader) {
        Map<String, Set<String>> graph = new LinkedHashMap<>();
        Deque<String> open = new ArrayDeque<>(parents);
        while (!open.isEmpty()) {
            Rendering model = byId.get(open.remove());
            if (model != null && graph.putIfAbsent(model.draft().id(), model.parents()) == null) {
                open.addAll(model.parents());
            }
            if (graph.size() > MOST_INLINED) {
                throw new WarehouseException(
                        reader,
                        "the query would inline more than the limit of " + MOST_INLINED + " ephemeral models",
                        "make some of them views or tables");
            }
        }
        return new Dag(graph)
                .order().stream()
                        .map(id -> current.apply(requireNonNull(byId.get(id))))
                        .toList();
    }
}
