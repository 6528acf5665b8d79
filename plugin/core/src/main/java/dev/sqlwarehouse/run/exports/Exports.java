package dev.sqlwarehouse.run.exports;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.config.Export;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.materialize.plan.Publisher;
import dev.sqlwarehouse.state.Positions;
import java.util.Optional;

/** Keeps a node's export up with its published rows, across failures and crashes. */
public record Exports(Publisher publisher, Buildable node) {
    /** Returns the plan with a mark that the file is out of date. It goes first, so that no rows are ever published without it. */
    public Plan outdating(Plan plan) {
        boolean changesRows = !node.storage().hooks().isEmpty()
                || plan.steps().stream().anyMatch(step -> !(step instanceof Step.SavePosition));
        return changesRows ? plan.precededBy(entry().saveIfChanged(Optional.empty())) : plan;
    }

    /** Writes the file unless it is up to date, and returns what to tell of that. */
    public String write(ExportStore store) {
        Optional<Export> due = node.info()
                .config()
                .export()
                .filter(export -> !entry().get().equals(Optional.of(export.signature())) || !store.exists(export));
        if (due.isEmpty()) {
            return "";
        }
        publisher.verifyLock();
        long rows = publisher
                .session()
                .during(Phase.EXPORT, () -> store.write(publisher.session(), node.relation(), due.get()));
        publisher.publish(
                Plan.withoutPreview(entry().saveIfChanged(Optional.of(due.get().signature()))));
        return "exported " + Spelling.count(rows, "row") + " to " + due.get().path();
    }

    private Positions.Entry<Optional<String>> entry() {
        return publisher.positions().exported(node.relation());
    }
}
