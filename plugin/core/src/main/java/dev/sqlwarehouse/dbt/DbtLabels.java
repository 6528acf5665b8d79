package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.compile.ManifestSelectors;
import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.project.DbtNode;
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
        ProjectContext project = latest.orElseThrow();
        Optional<DbtNode> own = project.names().byId(node.id());
        String described = node.info().properties().location().path();
        return switch (method) {
            case "fqn" -> own.stream().flatMap(DbtLabels::names);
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
    private static Stream<String> names(DbtNode node) {
        List<String> fqn = node.fqn();
        return Stream.concat(
                Stream.of(0, 1)
                        .flatMap(from -> IntStream.rangeClosed(from + 1, fqn.size())
                                .mapToObj(to -> String.join(".", fqn.subList(from, to)))),
                node.version().stream()
                        .flatMap(version -> Stream.of(version.model(), version.model() + ".v" + version.number())));
    }
}
