package dev.sqlwarehouse.lineage;

import dev.sqlwarehouse.analysis.lineage.ColumnId;
import dev.sqlwarehouse.analysis.lineage.Origin;
import dev.sqlwarehouse.analysis.lineage.Projection;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Column;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Describes one version of a node, as digests that take in all that lies upstream of it.
 *
 * @param table as its readers see it; no origin in it is unknown
 * @param words its own SQL without comments and layout
 * @param named the columns of its inputs that it spells out, even to no effect
 * @param used those, and the ones that go into its result
 */
public record TracedLogic(Projection table, long words, long named, Set<ColumnId> used) {
    /** No column has this name, so it stands for those that are not listed. */
    private static final String ANY_OTHER = "\0";

    /** Returns all that a reader can see of it. */
    public long result() {
        long digest = Origin.mix(table.rows().logic(), logicOf(ANY_OTHER));
        for (Projection.Field field : table.fields()) {
            digest = Origin.mix(Origin.mix(digest, field.name()), field.origin().logic());
        }
        return digest;
    }

    /** Returns 0 for a column that the node lacks. */
    long logicOf(String column) {
        return table.originOf(column).map(Origin::logic).orElse(0L);
    }

    public boolean hasRowsOf(TracedLogic other) {
        return table.rows().logic() == other.table.rows().logic() && logicOf(ANY_OTHER) == other.logicOf(ANY_OTHER);
    }

    /** Returns the columns that came, went, or are made another way than {@code before}. A column that was only renamed is not among them. */
    public Set<String> columnsChangedSince(TracedLogic before, List<ColumnDefinition> described) {
        Set<String> changed = new LinkedHashSet<>(table.names());
        changed.addAll(before.table.names());
        changed.removeIf(name -> logicOf(name) == before.logicOf(name));
        described.forEach(column -> column.renamedFrom()
                .map(ColumnLineage::lowerCase)
                .ifPresent(former -> {
                    String name = ColumnLineage.lowerCase(column.name());
                    if (changed.contains(name) && logicOf(name) == before.logicOf(former)) {
                        changed.remove(name);
                        changed.removeIf(
                                gone -> gone.equals(former) && !table.names().contains(gone));
                    }
                }));
        return changed;
    }

    /** Returns whether a table with these columns would get the same rows from either, under the names that they now have. */
    public boolean fillsAlike(TracedLogic before, List<Column> stored, List<ColumnDefinition> described) {
        return table.rows().logic() == before.table.rows().logic()
                && Stream.concat(stored.stream().map(Column::name), table.names().stream())
                        .map(ColumnLineage::lowerCase)
                        .allMatch(name -> Stream.concat(
                                        Stream.of(name),
                                        described.stream()
                                                .filter(column -> column.name().equalsIgnoreCase(name))
                                                .flatMap(column -> column.renamedFrom().stream()))
                                .anyMatch(former -> logicOf(name) == before.logicOf(ColumnLineage.lowerCase(former))));
    }
}
