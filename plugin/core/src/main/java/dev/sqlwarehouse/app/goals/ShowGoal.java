package dev.sqlwarehouse.app.goals;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.app.NodeSelector;
import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.app.settings.Settings;
import dev.sqlwarehouse.compile.Compilation;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.Seed;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.report.rows.RowFormat;
import dev.sqlwarehouse.run.FailureMessages;
import dev.sqlwarehouse.run.WarehouseState;
import dev.sqlwarehouse.run.templates.NodeRenderer;
import dev.sqlwarehouse.run.templates.SessionReader;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Prints the rows of a node or a query. */
public record ShowGoal(
        ProjectLoader project,
        NodeSelector selector,
        Connector connector,
        Workloads workloads,
        Function<Manifest, List<String>> sessionSetup,
        RowOutput.Destination destination) {
    private static final int DEFAULT_TABLE_ROWS = 50;

    public void execute(Settings settings) {
        String sql = settings.text(Setting.SQL);
        if (sql.isEmpty() == settings.text(Setting.SELECT).isEmpty()) {
            throw new WarehouseException(
                    "show needs one thing to show", "pass either -Dselect=MODEL or -Dsql=\"select ...\"");
        }
        boolean preview = settings.format() == RowFormat.TABLE
                && settings.text(Setting.OUTPUT).isEmpty();
        int limit = settings.limit().orElse(preview ? DEFAULT_TABLE_ROWS : Integer.MAX_VALUE);
        Compilation compilation = project.compile();
        Manifest manifest = compilation.manifest();
        try (Database database = connector.read()) {
            database.setUpSessions(sessionSetup.apply(manifest), true);
            Optional<Node> node = sql.isEmpty() ? Optional.of(selected(manifest)) : Optional.empty();
            database.useSession(session -> {
                node.filter(chosen -> chosen instanceof Seed || chosen.kind().keepsHistory())
                        .ifPresent(stored -> refuseOutdated(List.of(stored), manifest, session));
                Query query = node.map(chosen -> queryOf(chosen, session))
                        .orElseGet(() -> compilation.templates().query(new TextFile("-Dsql", sql), Optional.empty()));
                Supplier<WarehouseState> state = () -> WarehouseState.read(session, manifest, connector.stateSchema());
                refuseOutdated(
                        manifest.inOrder(Stream.concat(
                                        query.sql().tablesRead().stream(),
                                        node.stream()
                                                .flatMap(shown -> manifest.inputsOf(shown).stream())
                                                .map(Node::id))
                                .collect(toSet())),
                        manifest,
                        session);
                print(
                        session,
                        query.provisional()
                                ? renderAgain(compilation, node, query, session, state)
                                : workloads.deferring(query, manifest, state),
                        limit);
            });
        }
    }

    private void refuseOutdated(List<Node> read, Manifest manifest, Session session) {
        workloads
                .sandbox()
                .ifPresent(sandbox ->
                        sandbox.refuseUnbuilt(read, WarehouseState.read(session, manifest, connector.stateSchema())));
    }

    private Query renderAgain(
            Compilation own, Optional<Node> node, Query first, Session session, Supplier<WarehouseState> state) {
        Optional<Set<String>> above = node.map(
                shown -> own.manifest().dag().withAncestors(shown.info().parents(), Integer.MAX_VALUE));
        Compilation compilation = workloads.deferring(
                own, other -> above.map(ids -> ids.contains(other.id())).orElse(true), state);
        if (node.isEmpty()) {
            return compilation.templates().query(first.template(), Optional.of(new SessionReader(session)));
        }
        Planning planning = state.get().planning(session, compilation.manifest(), Set.of());
        return new NodeRenderer(planning, Set.of(node.get().id()))
                .render(session, node.get(), SecondRenderings.Branches.FULL, Map.of())
                .queries()
                .get(0);
    }

    private Node selected(Manifest manifest) {
        List<Node> picked = manifest.inOrder(selector.pick(manifest));
        List<Node> untested =
                picked.stream().filter(node -> !(node instanceof Check)).toList();
        List<Node> nodes = untested.isEmpty() ? picked : untested;
        if (nodes.size() != 1) {
            throw new WarehouseException("show prints one node, and the selector picks " + nodes.size(), "name one");
        }
        return nodes.get(0);
    }

    /** A view or table is previewed from its present SQL, as in dbt; whatever gathers rows over time shows those. */
    private Query queryOf(Node node, Session session) {
        if (node instanceof Source source) {
            return allOf(source.relation(), node);
        }
        if (node instanceof Buildable built
                && (node instanceof Seed || node.kind().keepsHistory())) {
            Relation relation = built.relation();
            if (session.catalog()
                    .list(Set.of(relation.schema()))
                    .relations()
                    .containsKey(session.dialect().identity(relation))) {
                return allOf(relation, node);
            }
            if (!(node instanceof Model)) {
                throw new WarehouseException(
                        relation + " is not built yet",
                        "run mvn warehouse:" + node.kind() + " -Dselect=" + node.name());
            }
        }
        return node.queries().get(0);
    }

    private Query allOf(Relation relation, Node node) {
        Sql all = Sql.of("select * from " + project.settings().dialect().name(relation));
        return new Query(all, all, new TextFile(node.info().location().path(), ""));
    }

    private void print(Session session, Query query, int limit) {
        var seen = new AtomicLong();
        try (var output = new RowOutput(destination)) {
            if (output.isParquetFile()) {
                output.writeParquet(
                        session,
                        limit == Integer.MAX_VALUE
                                ? query.text()
                                : "select * from " + SqlText.nested(query.text()) + " as q limit " + limit);
                return;
            }
            session.read(query.text(), limit + 1L, columns -> {
                Consumer<Row> rows = output.open(columns);
                return row -> {
                    if (seen.incrementAndGet() <= limit) {
                        rows.accept(row);
                    }
                };
            });
            output.finish();
        } catch (DatabaseException failure) {
            boolean unbuilt = failure.is(DatabaseException.Cause.MISSING_OBJECT);
            throw new WarehouseException(
                    FailureMessages.describe(query.template().location(), List.of(query), failure),
                    unbuilt ? "if it reads a model that is not built yet, run mvn warehouse:run first" : "");
        }
        if (seen.get() > limit) {
            destination.log().info("These are the first " + Spelling.count(limit, "row") + "; -Dlimit=-1 shows all");
        }
    }
}
