package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.engine.TableOptions;
import dev.sqlwarehouse.sql.Relation;

/** Where a node is kept, and how. {@code shared} marks a schema that does not follow {@code warehouse.schema}. */
public record Storage(Relation relation, boolean shared, TableOptions options) {}
