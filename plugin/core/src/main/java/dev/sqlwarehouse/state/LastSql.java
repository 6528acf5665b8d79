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
import dev.sqlwarehouse.state.position.RenderedSql;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Keeps the SQL that last ran for each node whose template reads the warehouse, without secrets. */
public record LastSql(Positions positions, Dialect dialect) {
    // Once it is encoded, it must fit into one of Trino's statements.
    private static final int MOST_CHARACTERS = 900_000;

    /** Returns the step, if one is needed, that records a rendered node. A branch that was not rendered stays as it last ran. */
    public List<Step> save(Node rendered, Secrets secrets) {
        Positions.Entry<RenderedSql> entry = positions.renderedSql(rendered.id());
        RenderedSql last =
                rendered.info().definition().matches(entry.get().definition()) ? entry.get() : RenderedSql.NONE;
        Optional<Query> full = rendered.queries().stream().findFirst().filter(query -> !query.provisional());
        Optional<Query> incremental = rendered.kind() == NodeKind.INCREMENTAL
                ? Optional.of(((Model) rendered).incrementalQuery()).filter(query -> !query.provisional())
                : Optional.empty();
        Function<Query, RenderedSql.Branch> masked = query -> new RenderedSql.Branch(
                secrets.mask(query.text()), secrets.mask(query.body().text()));
        var next = new RenderedSql(
                rendered.info().fingerprint(),
                full.map(masked).or(last::full),
                incremental.map(masked).or(last::incremental),
                full.or(() -> incremental)
                        .map(query -> !secrets.mask(query.text()).equals(query.text()))
                        .orElse(last.masked()));
        return entry.saveIfChanged(RenderedSql.CODEC.encode(next).length() > MOST_CHARACTERS ? RenderedSql.NONE : next);
    }

    public Step forget(Node node) {
        return positions.renderedSql(node.id()).save(RenderedSql.NONE);
    }

    /** Returns the project with the SQL that last ran in place of provisional SQL, for people to read. That of another definition is left out. */
    public Manifest restore(Manifest manifest) {
        return manifest.with(manifest.secondRenderings().nodes().keySet().stream()
                .map(manifest::node)
                .filter(node -> node.info()
                        .definition()
                        .matches(positions.renderedSql(node.id()).get().definition()))
                .map(node -> restore(manifest, node))
                .toList());
    }

    /** Returns a view with the very SQL that defines it in the database, if that is known. */
    public Optional<Model> asDefined(Manifest manifest, Model view) {
        // SQL that holds the run's instant was built with that of another run.
        if (!view.query().provisional()) {
            return view.info().definition().isTimed() ? Optional.empty() : Optional.of(view);
        }
        RenderedSql stored = positions.renderedSql(view.id()).get();
        return view.info().definition().matches(stored.definition())
                        && !stored.masked()
                        && stored.full().isPresent()
                ? Optional.of((Model) restore(manifest, view))
                : Optional.empty();
    }

    private Node restore(Manifest manifest, Node node) {
        RenderedSql stored = positions.renderedSql(node.id()).get();
        List<Referent> named = requireNonNull(
                        manifest.secondRenderings().nodes().get(node.id()))
                .named();
        Function<String, Sql> bound =
                text -> HoleBinder.bind(Sql.of(text, node.info().location()), named, dialect::identity);
        BiFunction<Optional<RenderedSql.Branch>, Query, Query> last =
                (branch, own) -> !own.provisional() || branch.isEmpty()
                        ? own
                        : new Query(
                                bound.apply(branch.get().text()),
                                bound.apply(branch.get().body()),
                                own.template());
        if (node instanceof Model model) {
            return model.withQueries(
                    last.apply(stored.full(), model.query()),
                    last.apply(
                            model.kind() == NodeKind.INCREMENTAL ? stored.incremental() : stored.full(),
                            model.incrementalQuery()));
        }
        if (node instanceof Snapshot snapshot) {
            return new Snapshot(
                    snapshot.info(),
                    snapshot.storage(),
                    snapshot.config(),
                    last.apply(stored.full(), snapshot.query()));
        }
        return node instanceof DataTest test ? test.withQuery(last.apply(stored.full(), test.query())) : node;
    }
}
