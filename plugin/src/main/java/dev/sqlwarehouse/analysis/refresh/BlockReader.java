package dev.sqlwarehouse.analysis.refresh;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.Names;
import dev.sqlwarehouse.analysis.Syntax;
import dev.sqlwarehouse.analysis.refresh.Shape.Input;
import dev.sqlwarehouse.analysis.refresh.Shape.Link;
import dev.sqlwarehouse.analysis.refresh.Shape.Output;
import dev.sqlwarehouse.analysis.refresh.Shape.Slot;
import dev.sqlwarehouse.analysis.refresh.Shape.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JsonAggregateFunction;
import net.sf.jsqlparser.expression.MySQLGroupConcat;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.TableFunction;
import org.jspecify.annotations.Nullable;

/** Reads one SELECT into a {@link Shape.Block}. */
public final class BlockReader {
    private final ShapeReader reader;
    private final String sql;
    private final PlainSelect select;
    private final Map<String, Shape> ctes;
    private final List<Join> joins;
    private final Names names = new Names(new ArrayList<>(), new HashSet<>());
    private final List<Link> links = new ArrayList<>();
    private final List<String> obstacles = new ArrayList<>();
    private boolean regular = true;

    BlockReader(ShapeReader reader, String sql, PlainSelect select, Map<String, Shape> ctes) {
        this.reader = reader;
        this.sql = sql;
        this.select = select;
        this.ctes = ctes;
        this.joins = requireNonNullElse(select.getJoins(), List.of());
    }

    Shape read(boolean limited, Optional<Names> outer, List<Link> correlations) {
        readFrom();
        for (EqualsTo equality : equalities(select.getWhere())) {
            link(equality, slot -> true);
            if (obstacles.isEmpty()) {
                outer.ifPresent(enclosing -> correlate(equality, enclosing, correlations));
            }
        }
        List<Object> pieces = Syntax.within(expressions());
        List<String> functions = reader.inspect(pieces);
        List<List<Term>> partitions = new ArrayList<>();
        windowsIn(pieces).forEach(window -> partitions.add(terms(partitionOf(window))));
        if (select.getDistinct() != null && select.getDistinct().getOnSelectItems() != null) {
            partitions.add(distinctOn());
        }
        if (limited || select.getTop() != null) {
            obstacles.add("LIMIT");
        }
        var groupBy = select.getGroupBy();
        if (functions.contains("rollup") || functions.contains("cube") || (groupBy != null && hasGroupingSets())) {
            obstacles.add("grouping sets");
        }
        List<Shape.Subquery> subqueries =
                Syntax.all(pieces, Select.class).stream().map(this::subquery).toList();
        List<Output> outputs =
                select.getSelectItems().stream().flatMap(this::outputs).toList();
        boolean collapses =
                Stream.of(groupBy, select.getDistinct(), select.getHaving()).anyMatch(Objects::nonNull)
                        || !partitions.isEmpty()
                        || functions.stream().anyMatch(KnownFunctions::isAggregate);
        Set<Slot> grouped = groupBy == null ? Set.of() : slotsIn(Syntax.within(List.of(groupBy)));
        return new Shape.Block(
                outputs,
                regular,
                names.inputs(),
                links,
                partitions,
                grouped,
                subqueries,
                collapses,
                obstacles.stream().findFirst());
    }

    private boolean hasGroupingSets() {
        var groupBy = select.getGroupBy();
        return groupBy.isMysqlWithRollup()
                || !requireNonNullElse(groupBy.getGroupingSets(), List.of()).isEmpty()
                || groupBy.toString().matches("(?is).*\\b(grouping\\s+sets|rollup|cube)\\b.*");
    }

    /** Every part of the SELECT but its CTEs and FROM items, whichever clauses the parser knows. */
    private List<Object> expressions() {
        Set<Object> tables = Collections.newSetFromMap(new IdentityHashMap<>());
        tables.addAll(Arrays.asList(select.getWithItemsList(), select.getFromItem(), select.getJoins()));
        joins.forEach(join -> tables.add(join.getFromItem()));
        return Stream.concat(Stream.of(select), joins.stream())
                .flatMap(part -> Syntax.childrenOf(part).stream())
                .filter(part -> !tables.contains(part))
                .toList();
    }

    private void readFrom() {
        if (select.getFromItem() != null) {
            addInput(select.getFromItem(), false);
        }
        for (Join join : joins) {
            int position = names.inputs().size();
            addInput(join.getFromItem(), join.isLeft());
            if (join.isRight()
                    || join.isFull()
                    || join.isNatural()
                    || join.isSemi()
                    || join.isAsOf()
                    || join.isApply()) {
                obstacles.add("a right, full or natural join");
                regular &= !join.isNatural();
            }
            // A left join's condition restricts only the side that it adds.
            join.getOnExpressions()
                    .forEach(on -> equalities(on)
                            .forEach(equality -> link(equality, to -> !join.isLeft() || to.input() == position)));
            requireNonNullElse(join.getUsingColumns(), List.<Column>of())
                    .forEach(column -> using(column, position, join.isLeft()));
        }
    }

    private void addInput(FromItem item, boolean optional) {
        String alias = item.getAlias() != null
                ? item.getAlias().getName()
                : item instanceof Table table ? table.getName() : "";
        names.inputs().add(new Input(Names.of(alias), reader.fromItem(item, ctes), optional));
    }

    private void using(Column column, int position, boolean left) {
        String name = Names.of(column.getColumnName());
        Optional<Slot> earlier = new Names(names.inputs().subList(0, position), names.joinedOn()).resolve(column);
        names.joinedOn().add(name);
        names.slotsOf(position).stream()
                .filter(slot -> names.nameOf(slot).equals(name))
                .findFirst()
                .ifPresent(added -> earlier.ifPresent(slot -> {
                    links.add(new Link(slot, added));
                    if (!left) {
                        links.add(new Link(added, slot));
                    }
                }));
    }

    private static List<EqualsTo> equalities(@Nullable Expression condition) {
        if (condition instanceof AndExpression and) {
            return Stream.concat(
                            equalities(and.getLeftExpression()).stream(), equalities(and.getRightExpression()).stream())
                    .toList();
        }
        if (condition instanceof ParenthesedExpressionList<?> nested && nested.size() == 1) {
            return equalities(nested.get(0));
        }
        return condition instanceof EqualsTo equality
                        && Syntax.corrected(equality.getLeftExpression()) instanceof Column
                        && Syntax.corrected(equality.getRightExpression()) instanceof Column
                ? List.of(equality)
                : List.of();
    }

    private static void bothWays(EqualsTo equality, BiConsumer<Column, Column> action) {
        var left = (Column) Syntax.corrected(equality.getLeftExpression());
        var right = (Column) Syntax.corrected(equality.getRightExpression());
        action.accept(left, right);
        action.accept(right, left);
    }

    private void link(EqualsTo equality, Predicate<Slot> mayRestrict) {
        bothWays(
                equality,
                (from, to) -> names.resolve(from)
                        .ifPresent(source -> names.resolve(to)
                                .filter(mayRestrict)
                                .ifPresent(target -> links.add(new Link(source, target)))));
    }

    private void correlate(EqualsTo equality, Names outer, List<Link> correlations) {
        bothWays(
                equality,
                (from, to) -> outer.resolve(from)
                        .filter(source -> names.isForeign(from))
                        .ifPresent(source ->
                                names.resolve(to).ifPresent(target -> correlations.add(new Link(source, target)))));
    }

    private Shape.Subquery subquery(Select nested) {
        List<Link> correlations = new ArrayList<>();
        return new Shape.Subquery(reader.query(nested, ctes, Optional.of(names), correlations), correlations);
    }

    private Stream<Output> outputs(SelectItem<?> item) {
        if (item.getExpression() instanceof AllColumns star) {
            return expand(star);
        }
        List<Object> pieces = Syntax.within(List.of(item.getExpression()));
        String name = item.getAlias() != null
                ? item.getAlias().getName()
                : Syntax.corrected(item.getExpression()) instanceof Column column ? column.getColumnName() : "";
        // DuckDB's unnest may spread a struct over several columns.
        regular &= item.getAlias() != null || !functionsIn(pieces).contains("unnest");
        boolean whole = Syntax.all(pieces, Select.class).isEmpty()
                && Syntax.all(pieces, Column.class).stream()
                        .allMatch(column -> names.resolve(column).isPresent());
        return Stream.of(new Output(Names.of(name), term(item.getExpression()), slotsIn(pieces), whole));
    }

    private Stream<Output> expand(AllColumns star) {
        Set<String> leftOut = new HashSet<>();
        Stream.ofNullable(star.getExceptColumns())
                .flatMap(List::stream)
                .forEach(column -> leftOut.add(Names.of(column.getColumnName())));
        Set<String> replaced = Stream.ofNullable(star.getReplaceExpressions())
                .flatMap(List::stream)
                .map(replacement -> Names.of(replacement.getAlias().getName()))
                .collect(toSet());
        Optional<String> only = star instanceof AllTableColumns one
                ? Optional.of(Names.of(one.getTable().getName()))
                : Optional.empty();
        List<Integer> inputs = IntStream.range(0, names.inputs().size())
                .filter(input ->
                        only.map(names.inputs().get(input).alias()::equals).orElse(true))
                .boxed()
                .toList();
        // Engines put the columns of USING in different places.
        regular &= !inputs.isEmpty()
                && (only.isPresent() || names.joinedOn().isEmpty())
                && inputs.stream()
                        .allMatch(input -> names.inputs().get(input).shape().regular());
        Set<String> shared = new HashSet<>();
        return inputs.stream()
                .flatMap(input -> names.slotsOf(input).stream())
                .filter(slot -> !leftOut.contains(names.nameOf(slot)))
                .filter(slot -> !names.joinedOn().contains(names.nameOf(slot)) || shared.add(names.nameOf(slot)))
                .map(slot -> replaced.contains(names.nameOf(slot))
                        ? new Output(names.nameOf(slot), Optional.empty(), Set.of(), false)
                        : new Output(
                                names.nameOf(slot), Optional.of(new Term(slot, Formula.IDENTITY)), Set.of(slot), true));
    }

    private List<? extends Expression> partitionOf(AnalyticExpression window) {
        List<?> partition = window.getWindowName() == null
                ? window.getPartitionExpressionList()
                : Stream.ofNullable(select.getWindowDefinitions())
                        .flatMap(List::stream)
                        .filter(definition ->
                                Names.of(definition.getWindowName()).equals(Names.of(window.getWindowName())))
                        .findFirst()
                        .map(WindowDefinition::getPartitionExpressionList)
                        .orElse(null);
        return Syntax.all(partition == null ? List.of() : new ArrayList<>(partition), Expression.class);
    }

    // As in ORDER BY, a name here may mean an output rather than the input column of that name.
    private List<Term> distinctOn() {
        Set<String> aliases = select.getSelectItems().stream()
                .filter(item -> item.getAlias() != null)
                .map(item -> Names.of(item.getAlias().getName()))
                .collect(toSet());
        return terms(select.getDistinct().getOnSelectItems().stream()
                .map(SelectItem::getExpression)
                .filter(on -> !(Syntax.corrected(on) instanceof Column column
                        && aliases.contains(Names.of(column.toString()))))
                .toList());
    }

    private List<Term> terms(List<? extends Expression> expressions) {
        return expressions.stream()
                .flatMap(expression -> term(expression).stream())
                .toList();
    }

    private Optional<Term> term(Expression expression) {
        return new TermReader(sql, names).read(expression);
    }

    private Set<Slot> slotsIn(List<Object> pieces) {
        return Syntax.all(pieces, Column.class).stream()
                .flatMap(column -> names.resolve(column).stream())
                .collect(toSet());
    }

    static List<AnalyticExpression> windowsIn(List<Object> pieces) {
        return Syntax.all(pieces, AnalyticExpression.class).stream()
                .filter(call -> call.getType() == AnalyticType.OVER || call.getType() == AnalyticType.WITHIN_GROUP_OVER)
                .toList();
    }

    public static List<String> functionsIn(List<Object> pieces) {
        List<String> called = new ArrayList<>();
        for (Object piece : pieces) {
            if (piece instanceof Function function && !(piece instanceof TableFunction)) {
                called.add(function.getName());
            } else if (piece instanceof AnalyticExpression call) {
                called.add(call.getName());
            } else if (piece instanceof JsonAggregateFunction || piece instanceof MySQLGroupConcat) {
                called.add("string_agg");
            }
        }
        return called.stream().map(name -> Names.of(String.valueOf(name))).toList();
    }
}
