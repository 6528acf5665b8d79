package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.engine.TableOptions;
import dev.sqlwarehouse.sql.Relation;

/** Where a node is kept, and how. It is {@code deliberate} if building it reaches beyond this warehouse, and so never done in passing. */
public record Storage(Relation relation, boolean deliberate, TableOptions options, Aftercare aftercare) {}
