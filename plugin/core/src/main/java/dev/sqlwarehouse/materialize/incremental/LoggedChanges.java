package dev.sqlwarehouse.materialize.incremental;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.RowKey;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.materialize.changes.Delta;
import dev.sqlwarehouse.materialize.changes.SourceLog;
import dev.sqlwarehouse.materialize.changes.TableChange;
import dev.sqlwarehouse.materialize.changes.WriteLog;
import dev.sqlwarehouse.materialize.plan.InputCache;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.materialize.plan.Staged;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.materialize.schema.KeyChecks;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.position.InputPosition;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Gives a stream that compares its changes from its input's log, which spares it reading both the input and its copy whole. */
record LoggedChanges(StagingArea staging, Planning planning, Node input, List<Column> columns) {
    /** Holds a position in the log, and the delta that leads there, if the log has it. */
    record Reading(InputPosition position, TableChange change) {}

    /** Holds a netted delta, and the steps that apply it to the stream's copy. */
    record Applied(Staged delta, List<Step> steps) {}

    /** The result is empty where the input has no log, or one that does not pay for a table that is not {@code large}. */
    Optional<Reading> read(Optional<InputPosition> last, BooleanSupplier large) {
        String layout = Fingerprint.of(StoredText.columns(columns));
        Optional<InputPosition.Progress> from =
                last.filter(position -> position.layout().equals(layout)).map(InputPosition::progress);
        if (staging.isDryRun()) {
            return Optional.empty();
        }
        return SourceLog.of(planning, staging.dialect(), input)
                .flatMap(log -> log.open(staging))
                .or(() -> WriteLog.of(planning, staging.dialect(), input).filter(log -> large.getAsBoolean()))
                .map(log -> log.since(from, input, columns, staging, InputCache.unshared(staging)))
                .map(found ->
                        new Reading(new InputPosition(layout, Optional.empty(), found.progress()), found.change()));
    }

    /** The result is empty where the copy has no column by which to find its rows. */
    Optional<Applied> apply(Delta delta, Relation copy) {
        Dialect dialect = staging.dialect();
        Staged net = staging.stage(delta.net(dialect, columns).query());
        if (delta.onlyAdds()) {
            return Optional.of(new Applied(net, List.of(new Step.Write(dialect.insert(copy, columns, net.sql())))));
        }
        return KeyChecks.finest(staging, net.sql(), columns).map(column -> {
            // Equal rows cannot be told apart, so all that share a value with a changed one are copied again.
            RowKey key = KeyChecks.observe(staging, net.sql(), List.of(column));
            Staged rows = staging.stage("select * from %s as t where exists (select 1 from %s as s where %s)"
                    .formatted(dialect.name(Planning.relationOf(input)), net.sql(), dialect.sameKey(key, "s", "t")));
            return new Applied(net, Step.writes(dialect.replaceKeys(copy, key, net.sql(), columns, rows.sql())));
        });
    }
}
