package dev.sqlwarehouse.analysis.lineage;

import dev.sqlwarehouse.analysis.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.TableFunction;

/** Brings the tables of a FROM clause into scope. */
record FromTracer(QueryTracer query, ColumnScope scope, ValueTracer values) {
    /** Functions whose rows are made from their arguments alone. */
    static final Set<String> GENERATORS = Set.of(
            "unnest",
            "generate_series",
            "range",
            "json_each",
            "json_array_elements",
            "jsonb_each",
            "jsonb_array_elements",
            "regexp_split_to_table");

    void add(FromItem item) {
        scope.addInput(aliasOf(item), columnsOf(item));
    }

    /** Returns what the join's condition reads. */
    Origin join(Join join) {
        Projection right = columnsOf(join.getFromItem());
        List<Origin> condition = new ArrayList<>();
        List<String> shared = Stream.ofNullable(join.getUsingColumns())
                .flatMap(List::stream)
                .map(column -> Names.of(column.getColumnName()))
                .toList();
        if (join.isNatural()) {
            Projection left = scope.everything();
            shared = left.names().stream().filter(right.names()::contains).toList();
            if (left.unlisted().isPresent() || right.unlisted().isPresent()) {
                condition.add(Origin.UNKNOWN);
            }
        }
        for (String name : shared) {
            Origin ofLeft = scope.resolve(name);
            Origin ofRight = right.originOf(name).orElse(Origin.UNKNOWN);
            Origin ofBoth = query.noteNamed(ofLeft.or(ofRight));
            scope.addJoined(name, join.isFull() ? ofBoth : join.isRight() ? ofRight : ofLeft);
            condition.add(ofBoth);
        }
        scope.addInput(aliasOf(join.getFromItem()), right);
        condition.add(values.computedFrom(join.getOnExpressions()));
        return Origin.computedFrom(condition);
    }

    private static String aliasOf(FromItem item) {
        return Names.of(
                item.getAlias() != null
                        ? item.getAlias().getName()
                        : item instanceof Table table ? table.getName() : "");
    }

    private Projection columnsOf(FromItem item) {
        List<String> aliases = Stream.ofNullable(item.getAlias())
                .flatMap(alias -> Stream.ofNullable(alias.getAliasColumns()))
                .flatMap(List::stream)
                .map(column -> Names.of(column.name))
                .toList();
        if (item.getPivot() != null || item.getUnPivot() != null) {
            return Projection.UNKNOWN;
        }
        if (item instanceof TableFunction call) {
            return generated(call, aliases);
        }
        Projection columns = Projection.UNKNOWN;
        if (item instanceof Table table) {
            columns = query.table(table);
        } else if (item instanceof Select select) {
            // DuckDB lets a subquery see the tables before it, even without LATERAL.
            columns = query.query(select, Optional.of(scope));
        } else if (item instanceof ParenthesedFromItem nested
                && (nested.getJoins() == null || nested.getJoins().isEmpty())) {
            columns = columnsOf(nested.getFromItem());
        }
        return columns.renamed(aliases);
    }

    private Projection generated(TableFunction call, List<String> aliases) {
        boolean known = !call.isRowsFrom()
                && GENERATORS.contains(
                        Names.of(String.valueOf(call.getFunction().getName())));
        Origin origin = known ? values.computedFrom(List.of(call.getFunction())) : Origin.UNKNOWN;
        return Projection.of(aliases, known && !aliases.isEmpty(), name -> origin)
                .decidedBy(origin);
    }
}
