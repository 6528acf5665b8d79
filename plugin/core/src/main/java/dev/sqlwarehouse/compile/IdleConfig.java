package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Node;

/** Warns of what is valid, and does not do what it seems to. */
final class IdleConfig {
    private IdleConfig() {}

    static void warn(Node node, Problems problems) {
        if (!(node instanceof Buildable built)
                || built.isEphemeral()
                || built.storage().contract().columns().isEmpty()) {
            node.info()
                    .properties()
                    .allConstraints()
                    .findFirst()
                    .ifPresent(constraint -> problems.warn(new Problem(
                                    constraint.location(),
                                    "the constraints of " + node.name()
                                            + " are not checked, since only a stored node's enforced contract has any",
                                    "set contract: {enforced: true}, or use data tests")
                            .toString()));
        }
        if (node instanceof DataTest test && test.config().limitHidesErrors()) {
            problems.warn(new Problem(
                            test.info().config().locationOf("limit"),
                            "the test " + test.name() + " can never fail, since it counts no more rows than its limit",
                            "raise limit above error_if")
                    .toString());
        }
    }
}
