package dev.sqlwarehouse.materialize.schema;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Widening;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells where a column that a query has lost may be one that it has gained, under another name. */
record RenameAdvice(BuildTarget target, List<Column> lost, List<Column> gained) {
    /** Going on would take a column's history away from the name under which its values still come. */
    void refuseHalfDone() {
        for (ColumnDefinition column : target.node().describedColumns()) {
            if (Column.find(lost, column.name()).isPresent()
                    && gained.stream().anyMatch(old -> column.wasNamed(old.name()))) {
                throw new WarehouseException(
                        column.location(),
                        "'" + column.name() + "' is renamed_from '"
                                + column.renamedFrom().orElseThrow()
                                + "', but the query gives the old name and not the new; nothing was written",
                        "rename it in the query too; to take a rename back, describe the old column with renamed_from: "
                                + column.name());
            }
        }
    }

    /** A history that went on under a new name would give every key a false version, and no later run could join the two. */
    void refuseLikely() {
        suggestion().ifPresent(advice -> {
            throw new WarehouseException(
                    "the query has lost " + Column.names(lost) + " and gained " + Column.names(gained)
                            + "; nothing was written",
                    advice + "; if a column is really new, give it its own name as renamed_from");
        });
    }

    /** The result is empty where no two columns are alike. */
    Optional<String> suggestion() {
        List<Column> free = new ArrayList<>(lost);
        // A snapshot keeps every column that it ever had, so the latest go first.
        Collections.reverse(free);
        List<Column> latestFirst = new ArrayList<>(gained);
        latestFirst.removeIf(column -> target.node().describedColumns().stream()
                .anyMatch(described ->
                        described.name().equalsIgnoreCase(column.name()) && described.wasNamed(column.name())));
        Collections.reverse(latestFirst);
        List<String> pairs = new ArrayList<>();
        for (Column column : latestFirst) {
            free.stream()
                    .filter(old -> Widening.common(
                                    old.type(), column.type(), target.dialect().widestDecimal())
                            .isPresent())
                    .min(Comparator.comparing(old -> !old.type().equals(column.type())))
                    .ifPresent(old -> {
                        free.remove(old);
                        pairs.add(0, "{name: " + column.name() + ", renamed_from: " + old.name() + "}");
                    });
        }
        return pairs.isEmpty()
                ? Optional.empty()
                : Optional.of("if this is a rename, keep its values with renamed_from under columns in YAML, as in "
                        + String.join(", ", pairs));
    }

    List<String> warnings() {
        Stream<String> likely = suggestion().stream()
                .map(advice -> "the query has lost " + Column.names(lost) + " and gained " + Column.names(gained) + "; "
                        + advice);
        Stream<String> tooLate = target.node().describedColumns().stream()
                .filter(column -> Column.find(gained, column.name()).isEmpty())
                .flatMap(column -> lost.stream()
                        .filter(old -> column.wasNamed(old.name()))
                        .map(old -> "the table has both '" + old.name() + "' and '" + column.name()
                                + "', so renamed_from does nothing; move the old values over, or drop one of the two"));
        return Stream.concat(likely, tooLate).toList();
    }
}
