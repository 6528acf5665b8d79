package dev.sqlwarehouse.materialize.incremental;

import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.Materialization.OnLogicChange;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.LogicChanges;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.materialize.plan.Upstream;
import dev.sqlwarehouse.state.Position;
import java.util.List;
import java.util.Optional;

/** Whether an incremental model goes on from its table or starts afresh, and what it remembers either way. */
public record IncrementalStart(boolean afresh, String reason, Position position, List<String> warnings) {
    private static final String BUILT_FROM = "built from";
    private static final String LAST_SEEN = "last seen";
    private static final String VERSIONS = "versions";
    private static final String OUTDATED_BY = "outdated by";

    public static IncrementalStart of(
            BuildTarget target, Model model, Materialization.Upkeep upkeep, RunOptions options, Upstream upstream) {
        boolean own = target.holdsTable() && target.builtAs().equals(Optional.of(model.kind()));
        Position previous = own ? upstream.positions().of(target.relation()) : Position.NONE;
        LogicChanges.Found changes = upstream.logic().since(previous.nested(VERSIONS), model, target);
        String logic = model.logic().fingerprint();
        String stored = previous.get(BUILT_FROM);
        boolean same = stored.isEmpty()
                || model.logic().matches(stored)
                || (changes.ownIsSame() && stored.equals(previous.get(LAST_SEEN)));
        String above = changes.upstream();
        String outdatedBy = above.isEmpty() ? previous.get(OUTDATED_BY) : above;
        boolean forced = upkeep.fullRefresh().orElse(options.fullRefresh());
        boolean outdated = upkeep.onLogicChange() == OnLogicChange.REBUILD
                && upkeep.fullRefresh().orElse(true)
                && (!same || !outdatedBy.isEmpty());
        if (!target.holdsTable() || forced || outdated) {
            String reason = !target.holdsTable()
                    ? "first build"
                    : forced ? "full refresh" : "rebuilt, because " + (same ? outdatedBy : "its SQL changed");
            return new IncrementalStart(
                    true,
                    reason,
                    Position.NONE.with(BUILT_FROM, logic).with(LAST_SEEN, logic).with(VERSIONS, changes.seen()),
                    List.of());
        }
        boolean edited = !same && !changes.ownIsSame() && !model.logic().matches(previous.get(LAST_SEEN));
        Position next = previous.with(BUILT_FROM, same ? logic : stored)
                .with(LAST_SEEN, logic)
                .with(VERSIONS, changes.seen());
        boolean old = !same || !outdatedBy.isEmpty();
        if (old || !next.get(LogicChanges.HOLDS_OLD_ROWS).isEmpty()) {
            next = next.with(LogicChanges.HOLDS_OLD_ROWS, old ? "true" : "");
        }
        return new IncrementalStart(
                false,
                "",
                outdatedBy.isEmpty() ? next : next.with(OUTDATED_BY, outdatedBy),
                upkeep.onLogicChange() != OnLogicChange.IGNORE && (edited || !above.isEmpty())
                        ? List.of(
                                (edited ? "its SQL changed" : above)
                                        + ", and the rows already in the table still follow the old; -DfullRefresh or on_logic_change=\"rebuild\" rebuilds them")
                        : List.of());
    }
}
