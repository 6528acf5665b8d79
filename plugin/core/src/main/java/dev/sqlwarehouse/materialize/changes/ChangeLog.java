package dev.sqlwarehouse.materialize.changes;

import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.sql.Column;
import java.util.List;
import dev.sqlwarehouse.materialize.plan.InputCache;
import dev.sqlwarehouse.state.position.InputPosition;
import java.util.Optional;
import dev.sqlwarehouse.materialize.plan.StagingArea;

/** Gives a dynamic table or a stream the delta of an input whose writes are logged. */
public interface ChangeLog {
    Found since(Optional<InputPosition.Progress> from, Node input, List<Column> columns, StagingArea staging, InputCache.Reader cache);
}
