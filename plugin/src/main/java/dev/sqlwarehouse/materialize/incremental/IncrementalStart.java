package dev.sqlwarehouse.materialize.incremental;

import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.manifest.config.Materialization.OnLogicChange;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.state.Positions;
import java.util.List;
import java.util.Optional;

/** Whether an incremental model goes on from its table or starts afresh, and what it remembers either way. */
public record IncrementalStart(boolean afresh, String reason, Position position, List<String> warnings) {
    private static final String BUILT_FROM = "built from";
    private static final String LAST_SEEN = "last seen";

    public static IncrementalStart of(
            BuildTarget target, Model model, Materialization.Upkeep upkeep, RunOptions options, Positions positions) {
        boolean own = target.builtAs().equals(Optional.of(model.kind()));
        Position previous = own ? positions.of(target.relation()) : Position.NONE;
        String logic = model.logic().fingerprint();
        String stored = previous.get(BUILT_FROM);
        String builtFrom = stored.isEmpty() || model.logic().matches(stored) ? logic : stored;
        boolean forced = upkeep.fullRefresh().orElse(options.fullRefresh());
        boolean outdated = upkeep.onLogicChange() == OnLogicChange.REBUILD
                && upkeep.fullRefresh().orElse(true)
                && !builtFrom.equals(logic);
        if (!target.holdsTable() || forced || outdated) {
            String reason =
                    !target.holdsTable() ? "first build" : forced ? "full refresh" : "rebuilt, because its SQL changed";
            return new IncrementalStart(
                    true, reason, Position.NONE.with(BUILT_FROM, logic).with(LAST_SEEN, logic), List.of());
        }
        boolean news = upkeep.onLogicChange() != OnLogicChange.IGNORE
                && !builtFrom.equals(logic)
                && !model.logic().matches(previous.get(LAST_SEEN));
        return new IncrementalStart(
                false,
                "",
                previous.with(BUILT_FROM, builtFrom).with(LAST_SEEN, logic),
                news
                        ? List.of(
                                "its SQL changed, and the rows already in the table still follow the old; -DfullRefresh or on_logic_change=\"rebuild\" rebuilds them")
                        : List.of());
    }
}
