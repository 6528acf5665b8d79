package dev.sqlwarehouse.materialize.incremental;

import dev.sqlwarehouse.analysis.refresh.RebuildReason;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.LogicChanges;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.state.position.IncrementalState;
import java.util.List;
import java.util.Optional;

/**
 * Says whether an incremental model goes on from its table, and what it remembers either way.
 *
 * @param rebuild why it starts from nothing, in words for the log
 */
public record IncrementalStart(Optional<String> rebuild, IncrementalState state, List<String> warnings) {
    public static IncrementalStart of(
            BuildTarget target, Model model, Materialization.Upkeep upkeep, RunOptions options, Planning planning) {
        IncrementalState previous = target.holdsOwnTable()
                ? planning.positions().ofIncremental(target.relation()).get()
                : IncrementalState.NONE;
        IncrementalState.Logic before = previous.logic();
        LogicChanges.Found changes = planning.logic().since(before.seen(), model, target);
        Optional<String> logic = Optional.of(model.logic().fingerprint());
        boolean sameSql = before.builtFrom().map(model.logic()::matches).orElse(true)
                || (changes.ownIsSame() && before.builtFrom().equals(before.lastSeen()));
        Optional<String> outdatedBy = changes.upstreamChange().or(before::outdatedBy);
        Optional<String> outdated = sameSql ? outdatedBy : Optional.of(RebuildReason.Plain.SQL_CHANGED.describe());

        Optional<String> rebuild = Optional.empty();
        if (!target.holdsTable()) {
            rebuild = Optional.of(RebuildReason.Plain.FIRST_BUILD.describe());
        } else if (upkeep.fullRefresh().orElse(options.fullRefresh())) {
            rebuild = Optional.of(RebuildReason.Plain.REQUESTED.describe());
        } else if (upkeep.onLogicChange() == Materialization.OnLogicChange.REBUILD
                && upkeep.fullRefresh().orElse(true)) {
            rebuild = outdated.map("rebuilt, because "::concat);
        }
        if (rebuild.isPresent()) {
            var fresh = new IncrementalState.Logic(logic, logic, Optional.of(changes.seen()), Optional.empty(), false);
            return new IncrementalStart(rebuild, IncrementalState.NONE.with(fresh), List.of());
        }

        boolean edited = !sameSql
                && !changes.ownIsSame()
                && before.lastSeen().filter(model.logic()::matches).isEmpty();
        Optional<String> news = edited ? outdated : changes.upstreamChange();
        var next = new IncrementalState.Logic(
                sameSql ? logic : before.builtFrom(),
                logic,
                Optional.of(changes.seen()),
                outdatedBy,
                outdated.isPresent());
        return new IncrementalStart(
                rebuild,
                previous.with(next),
                upkeep.onLogicChange() == Materialization.OnLogicChange.IGNORE || news.isEmpty()
                        ? List.of()
                        : List.of(
                                news.get()
                                        + ", and the rows already in the table still follow the old; -DfullRefresh or on_logic_change=\"rebuild\" rebuilds them"));
    }

    public boolean afresh() {
        return rebuild.isPresent();
    }
}
