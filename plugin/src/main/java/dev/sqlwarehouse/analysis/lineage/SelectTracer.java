package dev.sqlwarehouse.analysis.lineage;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.analysis.Names;
import dev.sqlwarehouse.analysis.Syntax;
import dev.sqlwarehouse.analysis.lineage.Projection.Field;
import dev.sqlwarehouse.analysis.refresh.BlockReader;
import dev.sqlwarehouse.analysis.refresh.KnownFunctions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Traces the outputs of one SELECT, and what decides its rows. */
final class SelectTracer {
    private final QueryTracer query;
    private final PlainSelect select;
    private final ColumnScope scope;
    private final ValueTracer values;
    private final List<Field> fields = new ArrayList<>();
    private final List<Function<String, Origin>> unlisted = new ArrayList<>();
    private final List<Origin> unaggregated = new ArrayList<>();
    private final List<Origin> deciding = new ArrayList<>();
    private boolean positional = true;

    SelectTracer(QueryTracer query, PlainSelect select, Optional<ColumnScope> outer) {
        this.query = query;
        this.select = select;
        this.scope = new ColumnScope(outer);
        this.values = new ValueTracer(query, scope, requireNonNullElse(select.getWindowDefinitions(), List.of()));
    }

    Projection trace() {
        var from = new FromTracer(query, scope, values);
        Stream.ofNullable(select.getFromItem()).forEach(from::add);
        requireNonNullElse(select.getJoins(), List.<Join>of()).forEach(join -> deciding.add(from.join(join)));
        select.getSelectItems().forEach(this::addOutput);
        var result = new Projection(
                fields,
                unlisted.stream().reduce((first, second) -> name -> Origin.UNKNOWN),
                positional && unlisted.isEmpty(),
                scope.everything().rows());
        deciding.add(values.computedFrom(filters()));
        deciding.add(grouping(result));
        deciding.add(picking(result));
        return result.decidedBy(Origin.computedFrom(deciding));
    }

    private void addOutput(SelectItem<?> item) {
        Expression expression = item.getExpression();
        if (expression instanceof AllColumns star) {
            expand(star);
            return;
        }
        Origin origin = values.originOf(expression);
        List<Object> pieces = Syntax.within(List.of(expression));
        List<String> functions = BlockReader.functionsIn(pieces);
        boolean generates = functions.stream().anyMatch(FromTracer.GENERATORS::contains);
        if (generates) {
            deciding.add(origin);
        }
        // These may stand for any number of columns.
        if (functions.contains("columns") || (generates && item.getAlias() == null)) {
            unlisted.add(name -> Origin.UNKNOWN);
            return;
        }
        if (functions.stream().noneMatch(KnownFunctions::isAggregate)) {
            unaggregated.add(origin);
        }
        String name = Names.of(
                item.getAlias() != null
                        ? item.getAlias().getName()
                        : ValueTracer.asColumn(expression)
                                .map(column -> column.getColumnName())
                                .orElse(""));
        fields.add(new Field(name, origin));
        if (item.getAlias() != null) {
            scope.addAlias(name, origin);
        }
    }

    private void expand(AllColumns star) {
        Projection all = star instanceof AllTableColumns one
                ? scope.table(Names.of(one.getTable().getName())).orElse(Projection.UNKNOWN)
                : scope.everything();
        List<String> leftOut = Stream.ofNullable(star.getExceptColumns())
                .flatMap(List::stream)
                .map(column -> Names.of(column.getColumnName()))
                .toList();
        leftOut.forEach(name -> all.originOf(name).ifPresent(query::noteNamed));
        Map<String, Origin> replaced = new HashMap<>();
        Stream.ofNullable(star.getReplaceExpressions())
                .flatMap(List::stream)
                .forEach(item ->
                        replaced.put(Names.of(item.getAlias().getName()), values.originOf(item.getExpression())));
        for (Field field : all.fields()) {
            if (!leftOut.contains(field.name())) {
                Origin origin = replaced.getOrDefault(field.name(), field.origin());
                fields.add(new Field(field.name(), origin));
                unaggregated.add(origin);
            }
        }
        replaced.forEach((name, origin) -> {
            if (all.listed(name).isEmpty()) {
                fields.add(new Field(name, origin));
            }
        });
        all.unlisted()
                .ifPresent(
                        origin -> unlisted.add(name -> leftOut.contains(name) ? Origin.NO_COLUMN : origin.apply(name)));
        positional &= all.positional();
    }

    /** WHERE, HAVING, QUALIFY, and any other clause that is not traced elsewhere. */
    private List<Object> filters() {
        Set<Object> traced = Collections.newSetFromMap(new IdentityHashMap<>());
        traced.addAll(Arrays.asList(
                select.getWithItemsList(),
                select.getSelectItems(),
                select.getFromItem(),
                select.getJoins(),
                select.getGroupBy(),
                select.getDistinct(),
                select.getOrderByElements(),
                select.getWindowDefinitions()));
        return Syntax.childrenOf(select).stream()
                .filter(clause -> !traced.contains(clause))
                .toList();
    }

    private Origin grouping(Projection result) {
        var groupBy = select.getGroupBy();
        if (groupBy == null) {
            return Origin.NO_COLUMN;
        }
        if (groupBy.toString().strip().equalsIgnoreCase("group by all")) {
            return unlisted.isEmpty() ? Origin.computedFrom(unaggregated) : Origin.UNKNOWN;
        }
        List<Origin> keys = new ArrayList<>();
        keys.add(values.computedFrom(List.of(groupBy)));
        Syntax.all(
                        Syntax.childrenOf(requireNonNullElse(groupBy.getGroupByExpressionList(), List.of())),
                        LongValue.class)
                .forEach(position -> keys.add(outputOrInput(position, result)));
        return Origin.computedFrom(keys);
    }

    /** DISTINCT, and an ORDER BY that chooses among rows. */
    private Origin picking(Projection result) {
        Origin order = Origin.computedFrom(Stream.ofNullable(select.getOrderByElements())
                .flatMap(List::stream)
                .map(OrderByElement::getExpression)
                .map(key -> outputOrInput(key, result))
                .toList());
        var distinct = select.getDistinct();
        if (distinct == null) {
            return QueryTracer.isLimited(select) ? order : Origin.NO_COLUMN;
        }
        return distinct.getOnSelectItems() == null
                ? result.wholeRow()
                : distinct.getOnSelectItems().stream()
                        .map(key -> outputOrInput(key.getExpression(), result))
                        .reduce(order, Origin::or);
    }

    private Origin outputOrInput(Expression key, Projection result) {
        if (key instanceof LongValue position) {
            int index = (int) position.getValue() - 1;
            return result.positional() && index >= 0 && index < fields.size()
                    ? fields.get(index).origin()
                    : result.wholeRow();
        }
        if (key.toString().equalsIgnoreCase("all")) {
            return result.wholeRow();
        }
        return ValueTracer.asColumn(key)
                .filter(column -> column.getTable() == null)
                .flatMap(column -> result.listed(Names.of(column.getColumnName())))
                .orElseGet(() -> values.originOf(key));
    }
}
