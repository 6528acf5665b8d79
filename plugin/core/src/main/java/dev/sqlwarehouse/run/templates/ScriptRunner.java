package dev.sqlwarehouse.run.templates;

import dev.sqlwarehouse.api.Status;
import dev.sqlwarehouse.diagnostic.Excerpt;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.run.Outcome;
import dev.sqlwarehouse.run.tests.DataTestRunner;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Runs the nodes that a template builds or tests by statements of its own. Nothing is staged, and nothing is tried again. */
public record ScriptRunner(Session session, Confinement confinement, NodeRenderer renderer) {
    public Outcome run(Node node, SecondRenderings.Script script) {
        // It may leave settings and temporary tables behind.
        session.retire();
        SessionConfinement judge = confinement.on(session);
        var writer = new SessionWriter(
                session,
                new SessionWriter.Progress(renderer.selected(), List.of()),
                Optional.empty(),
                confinement.isSandbox(),
                sql -> {
                    if (!judge.holds(sql.text())) {
                        throw new WarehouseException(
                                "its materialization may write outside the sandbox: "
                                        + Excerpt.of(sql.text().strip(), 100),
                                "exclude the node");
                    }
                    return true;
                });
        SecondRenderings.Ending ending = writer.serving(() -> script.run(
                renderer.rendersAgain(node) ? renderer.render(node, SecondRenderings.Branches.FULL, writer) : node,
                writer));
        if (!(node instanceof DataTest test)) {
            return new Outcome(
                    Status.SUCCESS,
                    ending.rows(),
                    ((Materialization.Scripted) ((Model) node).materialization()).name(),
                    "",
                    Optional.empty());
        }
        Status status = DataTestRunner.statusOf(test.config(), ending.fails(), ending.warns());
        long failures = ending.rows().orElse(0);
        return new Outcome(
                status,
                failures == 0 ? OptionalLong.empty() : ending.rows(),
                "",
                status == Status.PASS
                        ? ""
                        : new Problem(
                                        test.info().location(),
                                        "the test " + test.name() + " found " + Spelling.count(failures, "bad row"),
                                        "")
                                .toString(),
                Optional.empty());
    }
}
