package dev.sqlwarehouse.compile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.TablesRead;
import dev.sqlwarehouse.compile.render.CompileSettings;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.sql.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Warns where a template names one of the project's tables directly, which hides a dependency from the graph. */
final class HiddenReferences {
    private HiddenReferences() {}

    static void warn(List<Node> nodes, Manifest manifest, CompileSettings settings, Problems problems) {
        Map<String, List<Node>> byTableName = new HashMap<>();
        for (Node node : manifest.nodes().values()) {
            relationOf(node)
                    .ifPresent(relation -> byTableName
                            .computeIfAbsent(relation.lowerCase().name(), unused -> new ArrayList<>())
                            .add(node));
        }
        problems.attemptEach(nodes, (node, own) -> {
            warn(node, manifest, byTableName, settings, own);
            return node;
        });
    }

    private static void warn(
            Node node,
            Manifest manifest,
            Map<String, List<Node>> byTableName,
            CompileSettings settings,
            Problems problems) {
        if (node.queries().isEmpty()
                || node.queries().get(0).template().text().isEmpty()
                || node.queries().get(0).body().text().isEmpty()) {
            return;
        }
        Set<String> declared = manifest.dag().withAncestors(List.of(node.id()), 1).stream()
                .flatMap(id -> relationOf(manifest.node(id)).stream())
                .map(settings.dialect()::name)
                .collect(toSet());
        Query query = node.queries().get(node.queries().size() - 1);
        for (TablesRead.Table table : TablesRead.among(query.text(), byTableName.keySet(), declared)) {
            Location location = query.template()
                    .locate(Pattern.compile("(?i:from|join|,)\\s*" + Pattern.quote(table.written()) + "(?![\\w.])"));
            if (location.line() == 0) {
                // It came from a macro, or from an ephemeral model that gets its own warning.
                continue;
            }
            requireNonNull(byTableName.get(table.name())).stream()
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
                    .ifPresent(other -> problems.warn(warning(
                            location,
                            table,
                            settings.conventions().printing(other.id().equals(node.id()) ? "this" : callOf(other)))));
        }
    }

    private static String callOf(Node node) {
        return node instanceof Source source
                ? "source('" + source.sourceName() + "', '" + source.info().name() + "')"
                : "ref('" + node.name() + "')";
    }

    private static String warning(Location location, TablesRead.Table table, String call) {
        return new Problem(
                        location,
                        table.written() + " is named directly, so the build order does not know of it",
                        "write " + call)
                .toString();
    }

    private static Optional<Relation> relationOf(Node node) {
        return node instanceof Buildable buildable && !(node instanceof Pipe)
                ? Optional.of(buildable.relation())
                : node instanceof Source source ? Optional.of(source.relation()) : Optional.empty();
    }
}
