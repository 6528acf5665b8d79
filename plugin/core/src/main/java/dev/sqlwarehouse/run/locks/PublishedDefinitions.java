package dev.sqlwarehouse.run.locks;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.RunHistory;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Records with each publish which definition an ancestor of an incremental model stands by. The model remembers the logic that
 * it has read, and would remember it wrongly if a run of other code had published in between.
 */
public record PublishedDefinitions(Planning planning, RunHistory history, Set<String> selected) {
    public List<Step> record(Buildable node) {
        Positions.Entry<Optional<String>> entry = planning.positions().publishedDefinition(node.id());
        Optional<String> own = Optional.of(node.info().fingerprint());
        return node.queries().isEmpty()
                        || entry.get().equals(own)
                        || (entry.get().isEmpty() && !feedsIncremental(node))
                ? List.of()
                : List.of(entry.save(own));
    }

    private boolean feedsIncremental(Buildable node) {
        Manifest manifest = planning.manifest();
        return manifest.dag().withDescendants(List.of(node.id()), Integer.MAX_VALUE).stream()
                .anyMatch(id -> !id.equals(node.id()) && manifest.node(id).kind() == NodeKind.INCREMENTAL);
    }

    /** Is called once the model has read its inputs, so that it also finds a publish that came meanwhile. */
    public void refuseOthersAbove(Buildable model) {
        Manifest manifest = planning.manifest();
        for (Buildable above :
                manifest.stored(manifest.dag().withAncestors(model.info().parents(), Integer.MAX_VALUE))) {
            boolean other = planning.positions()
                    .publishedDefinition(above.id())
                    .get()
                    .filter(stored -> !above.info().definition().matches(stored))
                    .isPresent();
            if (other
                    && (selected.contains(above.id()) || history.isCurrent(above))
                    && planning.catalog().existing(above.relation()).isPresent()) {
                throw new WarehouseException(
                        "another run has built " + above.name()
                                + " from other code or vars than this run's; nothing was written",
                        "once that run has ended, build both with -Dselect=" + above.name() + "+");
            }
        }
    }
}
