package dev.sqlwarehouse.app;

import dev.sqlwarehouse.compile.Buildable;
import dev.sqlwarehouse.compile.Check;
import dev.sqlwarehouse.compile.Manifest;
import dev.sqlwarehouse.compile.Model;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.compile.ProjectCompiler;
import dev.sqlwarehouse.compile.Query;
import dev.sqlwarehouse.compile.Seed;
import dev.sqlwarehouse.compile.Source;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.materialize.Protection;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.report.RowFormat;
import dev.sqlwarehouse.run.Failures;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Prints the rows of a node or a query. */
record ShowGoal(Workspace workspace) {
    private static final int DEFAULT_TABLE_ROWS = 50;

    void execute() {
        Settings settings = workspace.settings();
        String sql = settings.text(Setting.SQL);
        if (sql.isEmpty() == settings.text(Setting.SELECT).isEmpty()) {
            throw new WarehouseException(
                    "show needs one thing to show", "pass either -Dselect=MODEL or -Dsql=\"select ...\"");
        }
        boolean preview = settings.format() == RowFormat.TABLE
                && settings.text(Setting.OUTPUT).isEmpty();
        int limit = settings.limit().orElse(preview ? DEFAULT_TABLE_ROWS : Integer.MAX_VALUE);
        try (ProjectCompiler compiler = workspace.compiler();
                Database database = workspace.read()) {
            Manifest manifest = compiler.compile();
            Optional<Node> node = sql.isEmpty() ? Optional.of(selected(manifest)) : Optional.empty();
            database.useSession(session -> print(
                    session,
                    node.map(chosen -> queryOf(chosen, session))
                            .orElseGet(() -> compiler.compileQuery(new TextFile("-Dsql", sql))),
                    limit));
        }
    }

    private Node selected(Manifest manifest) {
        List<Node> picked = manifest.inOrder(workspace.select(manifest));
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
        if (node instanceof Buildable built && (node instanceof Seed || Protection.keepsHistory(node.kind()))) {
            Relation relation = built.relation();
            if (session.list(Set.of(relation.schema()))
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
        return new Query(
                "select * from " + workspace.dialect().name(relation),
                new TextFile(node.info().location().path(), ""));
    }

    private void print(Session session, Query query, int limit) {
        var seen = new AtomicLong();
        try (var output = new RowOutput(workspace)) {
            session.read(query.sql(), limit + 1L, columns -> {
                Consumer<Row> rows = output.open(columns);
                return row -> {
                    if (seen.incrementAndGet() <= limit) {
                        rows.accept(row);
                    }
                };
            });
            output.finish();
        } catch (DatabaseException failure) {
            boolean unbuilt = failure.getMessage().contains("does not exist");
            throw new WarehouseException(
                    Failures.describe(query.template().location(), List.of(query), failure),
                    unbuilt ? "if it reads a model that is not built yet, run mvn warehouse:run first" : "");
        }
        if (seen.get() > limit) {
            workspace.log().info("These are the first " + Spelling.count(limit, "row") + "; -Dlimit=-1 shows all");
        }
    }
}
