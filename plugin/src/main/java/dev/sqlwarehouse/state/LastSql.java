package dev.sqlwarehouse.state;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.sql.HoleBinder;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The SQL that last ran for each node whose template reads the warehouse. It is kept as a position, without secrets. */
public record LastSql(Positions positions, Dialect dialect) {
    private static final String DEFINITION = "definition";
    private static final String MASKED = "masked";
    private static final String FULL = "full";
    private static final String INCREMENTAL = "incremental";
    private static final String BODY = " body";
    // Encoded, it must fit into one of Trino's statements.
    private static final int MOST_CHARACTERS = 900_000;

    /** The step, if one is needed, that records a rendered node. A branch that was not rendered stays as it last ran. */
    public List<Step> save(Node rendered, Secrets secrets) {
        Position stored = positions.of(reader(rendered));
        String definition = rendered.info().fingerprint();
        Position next = (rendered.info().definition().matches(stored.get(DEFINITION)) ? stored : Position.NONE)
                .with(DEFINITION, definition);
        Map<String, Query> branches = rendered.kind() == NodeKind.INCREMENTAL
                ? Map.of(FULL, ((Model) rendered).query(), INCREMENTAL, ((Model) rendered).incrementalQuery())
                : rendered.queries().stream().collect(Collectors.toMap(query -> FULL, query -> query));
        for (Map.Entry<String, Query> branch : branches.entrySet()) {
            Query query = branch.getValue();
            if (!query.provisional()) {
                String text = secrets.mask(query.text());
                next = next.with(branch.getKey(), text)
                        .with(
                                branch.getKey() + BODY,
                                query.body().text().equals(query.text())
                                        ? ""
                                        : secrets.mask(query.body().text()))
                        .with(MASKED, text.equals(query.text()) ? "" : "true");
            }
        }
        next = next.stored().length() > MOST_CHARACTERS ? Position.NONE : next;
        return next.equals(stored) ? List.of() : List.of(positions.move(reader(rendered), next));
    }

    public Step forget(Node node) {
        return positions.move(reader(node), Position.NONE);
    }

    /** The project with the SQL that last ran in place of provisional SQL. It is for people to read. */
    public Manifest restore(Manifest manifest) {
        return manifest.with(manifest.secondRenderings().nodes().keySet().stream()
                .map(id -> restore(manifest, manifest.node(id)))
                .toList());
    }

    /** A view with the very SQL that defines it in the database, if that is known. */
    public Optional<Model> asDefined(Manifest manifest, Model view) {
        // SQL that holds the run's instant was built with that of another run.
        if (!view.query().provisional()) {
            return view.info().definition().isTimed() ? Optional.empty() : Optional.of(view);
        }
        Position stored = positions.of(reader(view));
        return view.info().definition().matches(stored.get(DEFINITION))
                        && stored.get(MASKED).isEmpty()
                ? Optional.of((Model) restore(manifest, view))
                        .filter(model -> !model.query().provisional())
                : Optional.empty();
    }

    private Node restore(Manifest manifest, Node node) {
        Position stored = positions.of(reader(node));
        List<Referent> named = requireNonNull(
                        manifest.secondRenderings().nodes().get(node.id()))
                .named();
        Function<String, Sql> bound =
                text -> HoleBinder.bind(Sql.of(text, node.info().location()), named, dialect::identity);
        BiFunction<String, Query, Query> last =
                (branch, own) -> !own.provisional() || stored.get(branch).isEmpty()
                        ? own
                        : new Query(
                                bound.apply(stored.get(branch)),
                                bound.apply(stored.get(stored.get(branch + BODY).isEmpty() ? branch : branch + BODY)),
                                own.template());
        if (node instanceof Model model) {
            return model.withQueries(
                    last.apply(FULL, model.query()),
                    last.apply(model.kind() == NodeKind.INCREMENTAL ? INCREMENTAL : FULL, model.incrementalQuery()));
        }
        if (node instanceof Snapshot snapshot) {
            return new Snapshot(
                    snapshot.info(), snapshot.storage(), snapshot.config(), last.apply(FULL, snapshot.query()));
        }
        return node instanceof DataTest test ? test.withQuery(last.apply(FULL, test.query())) : node;
    }

    private static String reader(Node node) {
        return "sql of " + node.id();
    }
}
