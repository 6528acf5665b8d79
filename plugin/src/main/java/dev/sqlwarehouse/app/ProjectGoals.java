package dev.sqlwarehouse.app;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.Manifest;
import dev.sqlwarehouse.compile.Node;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.report.CompiledSql;
import dev.sqlwarehouse.report.RowFormat;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The goals that describe a project and change nothing in the warehouse. */
final class ProjectGoals {
    private ProjectGoals() {}

    static void compile(Workspace workspace) {
        Manifest manifest = workspace.compile();
        List<Node> selected = manifest.inOrder(workspace.select(manifest));
        if (selected.size() == manifest.nodes().size()) {
            workspace.output().delete(CompiledSql.FOLDER);
        }
        CompiledSql.write(workspace.output(), selected);
        workspace.artifacts().writeManifest(manifest);
        workspace
                .log()
                .info("Compiled " + census(selected) + " into "
                        + workspace.output().directory().resolve(CompiledSql.FOLDER));
    }

    static void list(Workspace workspace) {
        Manifest manifest = workspace.compile();
        List<Node> selected = manifest.inOrder(workspace.select(manifest));
        try (var output = new RowOutput(workspace)) {
            Consumer<Row> rows = output.open(textColumns("name", "kind", "path"));
            selected.forEach(node -> rows.accept(
                    row(node.name(), node.kind(), node.info().location().path())));
            output.finish();
        }
    }

    static void debug(Workspace workspace) {
        Log log = workspace.log();
        log.info("Database: " + workspace.target()
                + (workspace.target().user().isEmpty()
                        ? ""
                        : " as " + workspace.target().user()));
        log.info("Schema:   " + workspace.settings().text(Setting.SCHEMA));
        var problems = new Problems();
        problems.check(() -> {
            try (Database database = workspace.read()) {
                log.info("Connection OK: " + workspace.dialect().engine() + " "
                        + database.withSession(Session::version));
            }
        });
        problems.check(() ->
                log.info("Project OK: " + census(workspace.compile().nodes().values())));
        problems.throwIfAny();
    }

    static void help(Workspace workspace) {
        List<Row> goals = Stream.of(Goal.values())
                .map(goal -> row("warehouse:" + goal, goal.meaning()))
                .toList();
        List<Row> settings = Stream.concat(
                        Stream.of(Setting.values())
                                .map(setting -> row("-D" + setting.flag(), setting.defaultValue(), setting.meaning())),
                        Stream.of(row("-Dvar.NAME", "", "the value of var('NAME')")))
                .toList();
        RowOutput.print(
                workspace,
                RowFormat.TABLE.print(textColumns("goal", "does"), goals) + "\n\n"
                        + RowFormat.TABLE.print(textColumns("setting", "default", "meaning"), settings)
                        + "\n\nIn a pom, every setting is the property warehouse.NAME.\n");
    }

    static String census(Collection<Node> nodes) {
        Map<String, Long> counts = nodes.stream()
                .collect(groupingBy(node -> node.info().resourceType(), TreeMap::new, Collectors.counting()));
        return counts.isEmpty()
                ? "nothing"
                : counts.entrySet().stream()
                        .map(count -> Spelling.count(count.getValue(), count.getKey()))
                        .collect(joining(", "));
    }

    private static List<Column> textColumns(String... names) {
        return Stream.of(names).map(name -> new Column(name, SqlType.TEXT)).toList();
    }

    private static Row row(String... cells) {
        return new Row(Arrays.asList(cells));
    }
}
