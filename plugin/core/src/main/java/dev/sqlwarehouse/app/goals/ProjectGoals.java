package dev.sqlwarehouse.app.goals;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.api.Goal;
import dev.sqlwarehouse.api.Setting;
import dev.sqlwarehouse.app.Connector;
import dev.sqlwarehouse.app.NodeSelector;
import dev.sqlwarehouse.app.ProjectLoader;
import dev.sqlwarehouse.change.Sandbox;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import dev.sqlwarehouse.materialize.mirror.Mirrors;
import dev.sqlwarehouse.report.Artifacts;
import dev.sqlwarehouse.report.CompiledSql;
import dev.sqlwarehouse.report.DbtListing;
import dev.sqlwarehouse.report.OutputFolder;
import dev.sqlwarehouse.report.TerminalText;
import dev.sqlwarehouse.report.rows.RowFormat;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.state.Positions;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Provides the goals that describe a project and change nothing in the warehouse. */
public record ProjectGoals(ProjectLoader project, NodeSelector selector, Optional<Sandbox> sandbox, Log log) {

    public void compile(Artifacts artifacts) {
        OutputFolder output = artifacts.output();
        Manifest manifest = project.manifest();
        List<Node> selected = selected(manifest);
        if (selected.size() == manifest.nodes().size()) {
            output.delete(CompiledSql.FOLDER);
        }
        // One waits for the disk and the other for the processor, so they go side by side.
        Stream.<Runnable>of(() -> CompiledSql.write(output, selected), () -> artifacts.writeManifest(manifest))
                .parallel()
                .forEach(Runnable::run);
        log.info("Compiled " + NodeLists.census(selected) + " into "
                + output.directory().resolve(CompiledSql.FOLDER));
    }

    public void list(RowOutput.Destination destination) {
        Manifest manifest = project.manifest();
        List<Node> selected = selected(manifest);
        try (var output = new RowOutput(destination)) {
            Consumer<Row> rows = output.open(textColumns("name", "kind", "path"));
            selected.forEach(node -> rows.accept(
                    row(node.name(), node.kind().word(), node.info().location().path())));
            output.finish();
        }
    }

    public void list(DbtListing listing, Writer out) {
        Manifest manifest = project.manifest();
        var entries = new NodeEntries(manifest, project.settings().dialect());
        RowOutput.print(
                out,
                selected(manifest).stream()
                        .map(node -> TerminalText.inert(listing.line(entries.of(node))) + "\n")
                        .collect(joining()));
    }

    private List<Node> selected(Manifest manifest) {
        return manifest.inOrder(selector.pick(manifest)).stream()
                .filter(node -> sandbox.map(own -> own.takes(node) && !(node instanceof Source))
                        .orElse(true))
                .toList();
    }

    public void debug(Connector connector, Mirrors mirrors) {

        log.info("Database: " + connector.settings()
                + (connector.settings().user().isEmpty()
                        ? ""
                        : " as " + connector.settings().user()));
        log.info("Schema:   " + project.settings().schema());
        var problems = new Problems();
        problems.check(() -> {
            try (Database database = connector.read()) {
                log.info("Connection OK: " + project.settings().dialect().engine() + " "
                        + database.withSession(Session::version));
            }
        });
        problems.attempt(project::manifest).ifPresent(manifest -> {
            log.info("Project OK: " + NodeLists.census(manifest.nodes().values()));
            List<Pipe> pipes =
                    manifest.all(Pipe.class).stream().filter(Pipe::isMirror).toList();
            if (!pipes.isEmpty() && problems.found().isEmpty()) {
                Positions positions = connector.state(manifest).positions();
                pipes.forEach(pipe -> problems.check(
                        () -> log.info("Pipe " + pipe.name() + " OK: " + mirrors.describe(pipe, positions))));
            }
        });
        problems.throwIfAny();
    }

    public static void help(Writer out) {
        List<Row> goals = Stream.of(Goal.values())
                .map(goal -> row("warehouse:" + goal, goal.meaning()))
                .toList();
        List<Row> settings = Stream.concat(
                        Stream.of(Setting.values())
                                .map(setting -> row("-D" + setting.flag(), setting.defaultValue(), setting.meaning())),
                        Stream.of(
                                row("-Dvar.NAME", "", "the value of var('NAME')"),
                                row("-Darg.NAME", "", "call: an argument of the macro")))
                .toList();
        RowOutput.print(
                out,
                RowFormat.TABLE.print(textColumns("goal", "does"), goals) + "\n\n"
                        + RowFormat.TABLE.print(textColumns("setting", "default", "meaning"), settings)
                        + "\n\nIn a pom, every setting is the property warehouse.NAME.\n");
    }

    private static List<Column> textColumns(String... names) {
        return Stream.of(names).map(name -> new Column(name, SqlType.TEXT)).toList();
    }

    private static Row row(String... cells) {
        return new Row(Arrays.asList(cells));
    }
}
