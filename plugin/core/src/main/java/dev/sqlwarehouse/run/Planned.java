package dev.sqlwarehouse.run;

import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.sql.Column;
import java.util.List;
import java.util.Optional;

/**
 * Says what a dry run found that a node's build would do.
 *
 * @param columns those that its relation would have
 * @param keepsRows whether the rows that its table has gathered would stay
 * @param discardsRows why they would go
 */
public record Planned(
        Node node, List<String> statements, List<Column> columns, boolean keepsRows, Optional<String> discardsRows) {}
