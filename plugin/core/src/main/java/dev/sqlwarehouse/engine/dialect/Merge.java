package dev.sqlwarehouse.engine.dialect;

import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;

/**
 * Represents one MERGE of {@code source}, aliased {@code s}, into {@code target}, aliased {@code t}. Matched rows take the
 * source's {@code updated} columns; unmatched rows that satisfy {@code insertIf} are inserted.
 */
public record Merge(
        Relation target, String source, String on, List<Column> updated, List<Column> inserted, String insertIf) {}
