package dev.sqlwarehouse.materialize.changes;

import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.materialize.plan.InputCache;
import dev.sqlwarehouse.materialize.plan.StagingArea;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.state.position.InputPosition;
import java.util.List;
import java.util.Optional;

/** Gives a dynamic table or a stream the delta of an input whose writes are logged. */
public interface ChangeLog {
    Found since(
            Optional<InputPosition.Progress> from,
            Node input,
            List<Column> columns,
            StagingArea staging,
            InputCache.Reader cache);
}
