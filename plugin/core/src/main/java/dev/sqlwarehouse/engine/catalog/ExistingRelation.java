package dev.sqlwarehouse.engine.catalog;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;
import java.util.Set;

/**
 * Represents a table or view as the run found it, and what must outlive its replacement.
 *
 * @param keptViews the working views that may read it, directly or not
 * @param rebuiltInRun all that the run builds, under {@link Dialect#identity} names
 * @param ofProject all that the project builds, in this run or another, under the same names
 * @param leftBehind the {@link CatalogReader#attachments} that a replacement is not to get, because hooks will make them again
 */
public record ExistingRelation(
        Relation relation,
        RelationKind kind,
        List<Catalog.Index> indexes,
        List<Catalog.View> keptViews,
        Set<Relation> rebuiltInRun,
        Set<Relation> ofProject,
        Set<Attachment> leftBehind) {
    public static ExistingRelation scratchTable(Relation table) {
        return new ExistingRelation(table, RelationKind.TABLE, List.of(), List.of(), Set.of(), Set.of(), Set.of());
    }

    public ExistingRelation leavingBehind(Set<Attachment> attachments) {
        return new ExistingRelation(
                relation,
                kind,
                indexes.stream()
                        .filter(index -> !attachments.contains(Attachment.Kind.INDEX.named(index.name())))
                        .toList(),
                keptViews,
                rebuiltInRun,
                ofProject,
                attachments);
    }
}
