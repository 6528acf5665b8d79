package dev.sqlwarehouse.compile;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.compile.tests.GenericTests;
import dev.sqlwarehouse.compile.tests.UnitTests;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.config.Hook;
import dev.sqlwarehouse.project.value.Mapping;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Does what a whole compilation and that of a few edited models have in common: it adds the tests of new nodes, and links all. */
record Assembly(ProjectReader.Contents contents, NodeFactory maker, Problems problems) {
    /**
     * Returns the generic tests of the nodes that were {@code made}, and the unit tests that are {@code wanted}.
     *
     * @param all every node so far, among whose names those of the new tests must be free
     */
    List<Node> testsOf(List<Node> made, Collection<Node> all, Predicate<Mapping> wanted) {
        Set<String> taken =
                all.stream().filter(DataTest.class::isInstance).map(Node::name).collect(toSet());
        List<Node> tests = new ArrayList<>(new GenericTests(
                        maker.settings(),
                        maker.renderer(),
                        maker.ephemerals(),
                        maker.late(),
                        contents.testDefaults(),
                        taken)
                .of(made, problems));
        var unitTests = new UnitTests(
                maker.settings(),
                maker.renderer(),
                maker.ephemerals(),
                maker.late(),
                ProjectCompiler.byName(all, Model.class),
                contents.overrider());
        contents.declarations().listed("unit_tests").stream()
                .filter(wanted)
                .forEach(test -> problems.check(() -> unitTests.compile(test).ifPresent(tests::add)));
        return tests;
    }

    /** The nodes in {@code settledParents} are as they were last linked, and are neither read nor warned of again. */
    Manifest link(
            List<Node> nodes, List<Hook> onRunStart, List<Hook> onRunEnd, Map<String, Set<String>> settledParents) {
        nodes.forEach(node -> maker.settings()
                .conventions()
                .scriptOf(node)
                .ifPresent(script -> maker.late().addScript(node.id(), script)));
        Manifest manifest = new Linker(maker.settings(), settledParents, problems)
                .link(
                        nodes,
                        onRunStart,
                        onRunEnd,
                        maker.renderer().references().computedWith(),
                        maker.late().all());
        problems.throwIfAny();
        maker.settings().conventions().linked(manifest);
        nodes.stream()
                .filter(node -> !settledParents.containsKey(node.id()))
                .forEach(node -> IdleConfig.warn(node, problems));
        return manifest;
    }
}
