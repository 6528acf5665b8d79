package dev.sqlwarehouse.compile;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.TablesRead;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.graph.Dag;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.StartStatement;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.manifest.config.Storage;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the project's tables that SQL names without {@code ref} or {@code source}, and orders the build by them all the same. */
record HiddenReferences(
        Map<String, Node> nodes, List<StartStatement> startStatements, CompileSettings settings, Problems problems) {
    private record Found(Node reader, TablesRead.Table table, Node input) {
        Dag.Edge edge() {
            return new Dag.Edge(input.id(), reader.id());
        }
    }

    /** An edge that would close a cycle is left out, since its reader can only mean the rows of the run before. The nodes in {@code settled} have those parents, and are not read again. */
    Dag addTo(Dag declared, Map<String, Set<String>> settled) {
        Map<String, List<Node>> byTableName = new HashMap<>();
        for (Node node : nodes.values()) {
            relationOf(node)
                    .ifPresent(relation -> byTableName
                            .computeIfAbsent(relation.lowerCase().name(), unused -> new ArrayList<>())
                            .add(node));
        }
        List<Found> all = problems
                .attemptEach(
                        nodes.values().stream()
                                .filter(node -> !settled.containsKey(node.id()))
                                .toList(),
                        node -> find(node, declared, byTableName))
                .stream()
                .flatMap(List::stream)
                .toList();
        all.forEach(this::warn);
        Stream<Dag.Edge> earlier = settled.entrySet().stream()
                .flatMap(reader -> reader.getValue().stream()
                        .filter(input -> !declared.parentsOf(reader.getKey()).contains(input))
                        .map(input -> new Dag.Edge(input, reader.getKey())));
        List<Dag.Edge> edges = Stream.concat(
                        earlier,
                        all.stream()
                                .filter(found -> !found.input()
                                        .id()
                                        .equals(found.reader().id()))
                                .map(Found::edge))
                .distinct()
                .toList();
        return edges.isEmpty() ? declared : declared.with(declared.acyclicAmong(edges));
    }

    private List<Found> find(Node node, Dag declared, Map<String, List<Node>> byTableName) {
        if (node instanceof UnitTest
                || (node instanceof DataTest test && test.generic().isPresent())) {
            return List.of();
        }
        List<Relation> inputs = Stream.concat(Stream.of(node.id()), declared.parentsOf(node.id()).stream())
                .map(nodes::get)
                .filter(Objects::nonNull)
                .flatMap(input -> relationOf(input).stream())
                .toList();
        Set<String> known = inputs.stream().map(settings.dialect()::name).collect(toSet());
        List<Found> found = new ArrayList<>();
        for (String sql : sqlOf(node)) {
            for (TablesRead.Table table : TablesRead.among(sql, byTableName.keySet(), known)) {
                byTableName.getOrDefault(table.name(), List.of()).stream()
                        .filter(other -> table.schema().isEmpty()
                                || relationOf(other)
                                        .orElseThrow()
                                        .lowerCase()
                                        .schema()
                                        .equals(table.schema()))
                        // A model often has the name of the raw table that it reads.
                        .filter(other ->
                                !other.id().equals(node.id()) || !table.schema().isEmpty())
                        .findFirst()
                        .ifPresent(other -> found.add(new Found(node, table, other)));
            }
        }
        return found.stream().distinct().toList();
    }

    /**
     * Returns its own queries and hooks without the tables that they ask for, and the statements of {@code on-run-start} that
     * it relies on.
     */
    private List<String> sqlOf(Node node) {
        List<Sql> own = new ArrayList<>(node.queries().stream().map(Query::body).toList());
        List<String> all = new ArrayList<>();
        if (node instanceof Buildable built) {
            Storage storage = built.storage();
            storage.allHooks().forEach(hook -> own.add(hook.sql()));
            if (!startStatements.isEmpty()) {
                StartStatement.behind(Buildable.allSql(node.queries(), storage), startStatements)
                        .forEach(statement -> all.add(statement.sql()));
            }
        }
        own.forEach(sql -> all.add(sql.withoutHoles()));
        return all.stream().distinct().toList();
    }

    private void warn(Found found) {
        if (found.reader().queries().isEmpty()) {
            return;
        }
        Query query = found.reader().queries().get(0);
        Location location = query.template()
                .locate(Pattern.compile(
                        "(?i:from|join|,)\\s*" + Pattern.quote(found.table().written()) + "(?![\\w.])"));
        String call = found.input() instanceof Source source
                ? "source('" + source.sourceName() + "', '" + source.info().name() + "')"
                : found.input().id().equals(found.reader().id())
                        ? "this"
                        : "ref('" + found.input().name() + "')";
        // Without a line, the name came from a macro or was put together by the template.
        if (location.line() > 0) {
            problems.warn(new Problem(
                            location,
                            found.table().written()
                                    + " is named directly, so it stays that table under any other schema or in a sandbox",
                            "write " + settings.conventions().printing(call))
                    .toString());
        }
    }

    private static Optional<Relation> relationOf(Node node) {
        return node instanceof Buildable buildable && !(node instanceof Pipe) && !buildable.isEphemeral()
                ? Optional.of(buildable.relation())
                : node instanceof Source source ? Optional.of(source.relation()) : Optional.empty();
    }
}
