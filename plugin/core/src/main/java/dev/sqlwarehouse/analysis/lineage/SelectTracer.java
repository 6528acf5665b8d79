package dev.sqlwarehouse.analysis.lineage;

import dev.sqlwarehouse.analysis.lineage.Projection.Field;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Traces the outputs of one SELECT, and what decides its rows. */
final class SelectTracer {
    private final QueryTracer query;
    private final Block.Select select;
    private ColumnScope scope;
    private final List<Field> fields = new ArrayList<>();
    private final List<Function<String, Origin>> unlisted = new ArrayList<>();
    private final List<Origin> unaggregated = new ArrayList<>();
    private final List<Origin> deciding = new ArrayList<>();
    private boolean positional = true;

    SelectTracer(QueryTracer query, Block.Select select, Optional<ColumnScope> outer) {
        this.query = query;
        this.select = select;
        this.scope = ColumnScope.within(outer);
    }

    private ValueTracer values() {
        return new ValueTracer(query, scope, select.windows());
    }

    /** {@code order} is the ORDER BY that follows it, which counts only if it is {@code limited} or has DISTINCT ON. */
    Projection trace(List<Expr.SortKey> order, boolean limited) {
        var from = new FromTracer(query);
        select.from().ifPresent(tables -> scope = from.add(tables, scope));
        deciding.add(from.conditions());
        select.items().forEach(this::addOutput);
        var result = new Projection(
                fields,
                unlisted.stream().reduce((first, second) -> name -> Origin.UNKNOWN),
                positional && unlisted.isEmpty(),
                scope.everything().rows());
        deciding.add(values().computedFrom(select.where().stream().toList()));
        select.groupBy().ifPresent(groupBy -> deciding.add(grouping(groupBy, result)));
        scope = scope.placed(true);
        deciding.add(values().computedFrom(Stream.concat(select.having().stream(), select.qualify().stream())
                .toList()));
        deciding.add(picking(order, limited, result));
        deciding.add(Origin.NO_COLUMN.through(select.groupBy().isEmpty() && aggregates() ? "one row" : ""));
        return result.decidedBy(Origin.computedFrom(deciding));
    }

    private boolean aggregates() {
        return select.items().stream()
                .flatMap(item -> item.value().within())
                .anyMatch(part -> part instanceof Expr.Call call
                        && call.over().isEmpty()
                        && KnownFunctions.isAggregate(call.name()));
    }

    private void addOutput(Block.Item item) {
        if (item.value() instanceof Expr.Star star) {
            expand(star);
            return;
        }
        Origin origin = query.spelled(item.value(), values().originOf(item.value()));
        List<String> functions = item.value()
                .within()
                .flatMap(part -> part instanceof Expr.Call call ? Stream.of(call.name()) : Stream.empty())
                .toList();
        boolean generates = functions.stream().anyMatch(KnownFunctions::makesRows);
        // A function of the user's may make rows too, or aggregate them.
        if (generates || (query.tracesLogic() && !functions.stream().allMatch(KnownFunctions::isKnown))) {
            deciding.add(origin);
        }
        // These may stand for any number of columns.
        if (functions.contains("columns") || (generates && item.alias().isEmpty())) {
            unlisted.add(name -> Origin.UNKNOWN);
            return;
        }
        if (functions.stream().noneMatch(KnownFunctions::isAggregate)) {
            unaggregated.add(origin);
        }
        fields.add(new Field(item.name().map(Token::name).orElse(""), origin));
        item.alias().ifPresent(alias -> scope = scope.withAlias(alias.name(), origin));
    }

    private void expand(Expr.Star star) {
        Projection all = values().tableOf(star);
        List<String> leftOut = QueryTracer.names(star.excluded());
        leftOut.forEach(name -> all.originOf(name).ifPresent(query::noteNamed));
        Map<String, Origin> replaced = new LinkedHashMap<>();
        star.replaced()
                .forEach(
                        item -> replaced.put(item.name().map(Token::name).orElse(""), values().originOf(item.value())));
        for (Field field : all.fields()) {
            if (!leftOut.contains(field.name())) {
                Origin origin = replaced.getOrDefault(field.name(), field.origin());
                fields.add(new Field(field.name(), origin));
                unaggregated.add(origin);
            }
        }
        replaced.forEach((name, origin) -> {
            scope = scope.withAlias(name, origin);
            if (all.listed(name).isEmpty()) {
                fields.add(new Field(name, origin));
            }
        });
        all.unlisted()
                .ifPresent(
                        origin -> unlisted.add(name -> leftOut.contains(name) ? Origin.NO_COLUMN : origin.apply(name)));
        positional &= all.positional();
    }

    private Origin grouping(Block.GroupBy groupBy, Projection result) {
        if (groupBy.all()) {
            return unlisted.isEmpty() ? Origin.computedFrom(unaggregated) : Origin.UNKNOWN;
        }
        return Origin.computedFrom(groupBy.keys().stream()
                .flatMap(SelectTracer::members)
                .map(key -> key instanceof Expr.Literal ? outputOrInput(key, result) : values().originOf(key))
                .toList());
    }

    /** Returns the keys within the parentheses of a ROLLUP, a CUBE or GROUPING SETS, each of which may be a position. */
    private static Stream<Expr> members(Expr key) {
        boolean isSet = (key instanceof Expr.Operation row && row.is("()"))
                || (key instanceof Expr.Call call && Set.of("rollup", "cube").contains(call.name()));
        return isSet ? key.operands().stream().flatMap(SelectTracer::members) : Stream.of(key);
    }

    /** Traces DISTINCT, and an ORDER BY that chooses among rows. */
    private Origin picking(List<Expr.SortKey> keys, boolean limited, Projection result) {
        Origin order = Origin.computedFrom(
                keys.stream().map(key -> outputOrInput(key.value(), result)).toList());
        if (!select.distinct()) {
            return limited ? order : Origin.NO_COLUMN;
        }
        return select.distinctOn().isEmpty()
                ? result.wholeRow().or(limited ? order : Origin.NO_COLUMN)
                : select.distinctOn().stream()
                        .map(key -> outputOrInput(key, result))
                        .reduce(order, Origin::or);
    }

    private Origin outputOrInput(Expr key, Projection result) {
        if (key.bare() instanceof Expr.Literal number && number.position().isPresent()) {
            int index = number.position().getAsInt() - 1;
            return result.positional() && index >= 0 && index < fields.size()
                    ? fields.get(index).origin()
                    : result.wholeRow();
        }
        if (key instanceof Expr.Star) {
            return result.wholeRow();
        }
        if (!(key.bare() instanceof Expr.Name name) || name.path().size() > 1) {
            return values().originOf(key);
        }
        // The name may be the one that the engine gives an output without an alias.
        return result.listed(name.last().name())
                .orElseGet(() ->
                        result.listed("").map(values().originOf(key)::or).orElseGet(() -> values().originOf(key)));
    }
}
