package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Set;

/**
 * A table or view as the run found it, and what must outlive its replacement.
 *
 * @param keptViews the working views that may read it, directly or not
 * @param rebuiltInRun all that the run builds, under {@link Dialect#identity} names
 */
public record ExistingRelation(
        Relation relation,
        RelationKind kind,
        List<Catalog.Index> indexes,
        List<Catalog.View> keptViews,
        Set<Relation> rebuiltInRun) {}
