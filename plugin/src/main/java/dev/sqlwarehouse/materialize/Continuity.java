package dev.sqlwarehouse.materialize;

import dev.sqlwarehouse.compile.Materialization;
import dev.sqlwarehouse.compile.Materialization.OnLogicChange;
import dev.sqlwarehouse.compile.Model;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.state.Positions;
import java.util.List;
import java.util.Optional;

/** Whether an incremental model goes on from its table or starts afresh, and what it remembers either way. */
record Continuity(boolean afresh, String reason, Position position, List<String> warnings) {
    private static final String BUILT_FROM = "built from";
    private static final String LAST_SEEN = "last seen";

    static Continuity of(
            Site site, Model model, Materialization.Upkeep upkeep, RunOptions options, Positions positions) {
        boolean own = site.builtAs().equals(Optional.of(model.kind()));
        Position previous = own ? positions.of(site.relation()) : Position.NONE;
        String builtFrom = previous.get(BUILT_FROM).isEmpty() ? model.logic() : previous.get(BUILT_FROM);
        boolean forced = upkeep.fullRefresh().orElse(options.fullRefresh());
        boolean outdated = upkeep.onLogicChange() == OnLogicChange.REBUILD
                && upkeep.fullRefresh().orElse(true)
                && !builtFrom.equals(model.logic());
        if (!site.holdsTable() || forced || outdated) {
            String reason =
                    !site.holdsTable() ? "first build" : forced ? "full refresh" : "rebuilt, because its SQL changed";
            return new Continuity(
                    true,
                    reason,
                    Position.NONE.with(BUILT_FROM, model.logic()).with(LAST_SEEN, model.logic()),
                    List.of());
        }
        boolean news = upkeep.onLogicChange() != OnLogicChange.IGNORE
                && !builtFrom.equals(model.logic())
                && !previous.get(LAST_SEEN).equals(model.logic());
        return new Continuity(
                false,
                "",
                previous.with(BUILT_FROM, builtFrom).with(LAST_SEEN, model.logic()),
                news
                        ? List.of(
                                "its SQL changed, and the rows already in the table still follow the old; -DfullRefresh or on_logic_change=\"rebuild\" rebuilds them")
                        : List.of());
    }
}
