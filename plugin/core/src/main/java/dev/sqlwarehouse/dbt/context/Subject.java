package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.DbtEntries;
import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.dbt.project.Packages;
import dev.sqlwarehouse.dbt.project.TestEntries;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Says whose template is rendered: a node's, a generic test's, or else that of a hook or a called macro.
 *
 * @param type dbt's word for it
 * @param home the package whose vars and macros it sees
 * @param describer describes it under a config
 */
public record Subject(String id, String type, DbtPackage home, Mapping config, Function<Mapping, Entry> describer) {
    public static Subject of(DbtNode node) {
        return new Subject(node.draft().id(), node.type(), node.home(), node.config(), node::describe);
    }

    public static Subject of(TestEntries.Declared test, Packages packages) {
        return new Subject(
                "test." + packages.root().name() + "." + test.name(),
                "test",
                test.home(),
                test.config(),
                test::describe);
    }

    public static Subject outsideNodes(DbtPackage home) {
        Mapping none = Mapping.empty(Location.NONE);
        return new Subject(
                "",
                "operation",
                home,
                none,
                config -> DbtEntries.of(
                                "operation",
                                home.name(),
                                new DbtEntries.Origin(home, DbtPackage.DESCRIPTOR, List.of(home.name())),
                                none,
                                config)
                        .put("alias", home.name()));
    }

    /** The result is empty for a node that dbt would not have, such as a pipe. */
    public static Optional<Subject> of(Node node, ProjectContext project) {
        return project.names()
                .byId(node.id())
                .map(Subject::of)
                .or(() -> node instanceof DataTest
                        ? project.tests().named(node.name()).map(test -> of(test, project.packages()))
                        : Optional.empty());
    }

    public Subject with(Mapping other) {
        return new Subject(id, type, home, other, describer);
    }

    public Entry describe() {
        return describer.apply(config);
    }
}
