package dev.sqlwarehouse.change;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.project.ColumnDefinition;
import dev.sqlwarehouse.sql.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Represents a column that came, went, or has another name or type. */
public record ColumnChange(Optional<Column> before, Optional<Column> after) {
    /** Returns every column of either side, with its counterpart: the one of its name, or the one that it is {@code renamed_from}. */
    static List<ColumnChange> pair(List<Column> before, List<Column> after, List<ColumnDefinition> described) {
        Map<Column, Column> renamed = new HashMap<>();
        // One rename may free the name that another takes.
        for (int round = 0; round < described.size(); round++) {
            for (ColumnDefinition column : described) {
                boolean free = Column.find(before, column.name())
                        .filter(old -> !renamed.containsValue(old))
                        .isEmpty();
                Optional<Column> now = Column.find(after, column.name());
                if (free && now.isPresent()) {
                    column.renamedFrom()
                            .flatMap(former -> Column.find(before, former))
                            .ifPresent(old -> renamed.put(now.get(), old));
                }
            }
        }
        List<Column> left = new ArrayList<>(before);
        left.removeAll(renamed.values());
        List<ColumnChange> pairs = new ArrayList<>();
        for (Column now : after) {
            Optional<Column> old = Optional.ofNullable(renamed.get(now)).or(() -> Column.find(left, now.name()));
            old.ifPresent(left::remove);
            pairs.add(new ColumnChange(old, Optional.of(now)));
        }
        left.forEach(old -> pairs.add(new ColumnChange(Optional.of(old), Optional.empty())));
        return pairs;
    }

    /** An engine may keep several types as one. */
    boolean differs(Dialect dialect) {
        Function<Column, String> stored =
                column -> column.name().toLowerCase(Locale.ROOT) + " " + dialect.type(column.type());
        return !before.map(stored).equals(after.map(stored));
    }
}
