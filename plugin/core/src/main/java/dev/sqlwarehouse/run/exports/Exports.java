package dev.sqlwarehouse.run.exports;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.config.Export;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Publisher;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.ExportState;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.util.Optional;

/** Keeps a node's export up with its published rows, across failures and crashes. */
public record Exports(Publisher publisher, Buildable node) {
    /** Returns the plan with a mark that the file is out of date. It goes first, so that no rows are ever published without it. */
    public Plan outdating(Plan plan) {
        boolean changesRows = !node.storage().hooks().isEmpty()
                || plan.steps().stream().anyMatch(step -> !(step instanceof Step.SavePosition));
        return changesRows ? plan.precededBy(entry().saveIfChanged(entry().get().outdated())) : plan;
    }

    /** Writes the file unless it is up to date, and returns what to tell of that. */
    public String write(ExportStore store) {
        ExportState last = entry().get();
        Optional<Export> due = node.info()
                .config()
                .export()
                .filter(export -> last.stamp().isEmpty() || !last.stamp().equals(stampOf(export, store)));
        if (due.isEmpty()) {
            return "";
        }
        Optional<String> path = Optional.of(due.get().path());
        publisher.verifyLock();
        long rows = publisher
                .session()
                .during(
                        Phase.EXPORT,
                        () -> store.write(
                                publisher.session(),
                                node.relation(),
                                due.get(),
                                last.path().equals(path)));
        publisher.publish(Plan.withoutPreview(entry().saveIfChanged(new ExportState(path, stampOf(due.get(), store)))));
        return "exported " + Spelling.count(rows, "row") + " to " + due.get().path();
    }

    /** A rename changes the columns without a plan of the node's own, and a build in another schema may write the same file. */
    private Optional<String> stampOf(Export export, ExportStore store) {
        Session session = publisher.session();
        return store.versionOf(export)
                .map(version -> Fingerprint.of(
                        export.signature(),
                        version,
                        StoredText.columns(session.describe(
                                "select * from " + session.dialect().name(node.relation())))));
    }

    private Positions.Entry<ExportState> entry() {
        return publisher.positions().exported(node.relation());
    }
}
