package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.compile.ManifestSelectors;
import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Provides the names that dbt's selectors know a node by, in the project as it was last read. */
final class DbtLabels implements ManifestSelectors.Labels {
    private volatile Optional<ProjectContext> latest = Optional.empty();

    void follow(ProjectContext project) {
        latest = Optional.of(project);
    }

    @Override
    public Stream<String> of(String method, Node node) {
        // A compilation that reuses an earlier one does not read the project again.
        if (latest.isEmpty()) {
            return Stream.empty();
        }
        ProjectContext project = latest.get();
        Optional<DbtNode> own = project.names().byId(node.id());
        String described = node.info().properties().location().path();
        return switch (method) {
            case "fqn" ->
                own.isPresent()
                        ? names(own.get().fqn(), own.get().version())
                        : node instanceof DataTest
                                ? project.tests().named(node.name()).stream()
                                        .flatMap(test -> names(test.origin().fqn(), Optional.empty()))
                                : Stream.empty();
            case "resource_type" -> own.map(DbtNode::type).stream();
            case "config.materialized" -> own.flatMap(one -> one.config().text("materialized")).stream();
            case "access" ->
                own
                        .filter(one -> one.type().equals("model"))
                        .map(one -> one.config().text("access").orElse("protected"))
                        .stream();
            case "group" ->
                own
                        .or(() -> node instanceof Check test
                                ? test.owner().flatMap(project.names()::byId)
                                : Optional.empty())
                        .flatMap(one -> one.config().text("group"))
                        .stream();
            case "version" ->
                node instanceof Model
                        ? own.stream()
                                .map(model -> model.version()
                                        .map(DbtNode.Version::standing)
                                        .orElse("none"))
                        : Stream.empty();
            case "package" ->
                project.packages()
                                .owning(node.info().location().path())
                                .equals(project.packages().root())
                        ? Stream.of("this")
                        : Stream.empty();
            case "path" -> Stream.of(described);
            case "file" -> Stream.of(described.substring(described.lastIndexOf('/') + 1));
            default -> Stream.empty();
        };
    }

    /** Returns each start of its fully qualified name, with and without its package; and a version's model. */
    private static Stream<String> names(List<String> fqn, Optional<DbtNode.Version> versioned) {
        return Stream.concat(
                Stream.of(0, 1)
                        .flatMap(from -> IntStream.rangeClosed(from + 1, fqn.size())
                                .mapToObj(to -> String.join(".", fqn.subList(from, to)))),
                versioned.stream()
                        .flatMap(version -> Stream.of(version.model(), version.model() + ".v" + version.number())));
    }
}
