package dev.sqlwarehouse.analysis.lineage;

import dev.sqlwarehouse.analysis.lineage.Projection.Field;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Traces the outputs of one SELECT, and what decides its rows. */
final class SelectTracer {
    private final QueryTracer query;
    private final Block.Select select;
    private final ColumnScope scope;
    private final ValueTracer values;
    private final List<Field> fields = new ArrayList<>();
    private final List<Function<String, Origin>> unlisted = new ArrayList<>();
    private final List<Origin> unaggregated = new ArrayList<>();
    private final List<Origin> deciding = new ArrayList<>();
    private boolean positional = true;

    SelectTracer(QueryTracer query, Block.Select select, Optional<ColumnScope> outer) {
        this.query = query;
        this.select = select;
        this.scope = new ColumnScope(outer);
        this.values = new ValueTracer(query, scope, select.windows());
    }

    /** {@code order} is the ORDER BY that follows it, which counts only if it is {@code limited} or has DISTINCT ON. */
    Projection trace(List<Expr.SortKey> order, boolean limited) {
        select.from().map(new FromTracer(query, scope, values)::add).ifPresent(deciding::add);
        select.items().forEach(this::addOutput);
        var result = new Projection(
                fields,
                unlisted.stream().reduce((first, second) -> name -> Origin.UNKNOWN),
                positional && unlisted.isEmpty(),
                scope.everything().rows());
        deciding.add(values.computedFrom(Stream.of(select.where(), select.having(), select.qualify())
                .flatMap(Optional::stream)
                .toList()));
        select.groupBy().ifPresent(groupBy -> deciding.add(grouping(groupBy, result)));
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
        Origin origin = query.spelled(item.value(), values.originOf(item.value()));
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
        item.alias().ifPresent(alias -> scope.addAlias(alias.name(), origin));
    }

    private void expand(Expr.Star star) {
        Projection all = values.tableOf(star);
        List<String> leftOut = QueryTracer.names(star.excluded());
        leftOut.forEach(name -> all.originOf(name).ifPresent(query::noteNamed));
        Map<String, Origin> replaced = new HashMap<>();
        star.replaced()
                .forEach(item -> replaced.put(item.name().map(Token::name).orElse(""), values.originOf(item.value())));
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

    private Origin grouping(Block.GroupBy groupBy, Projection result) {
        if (groupBy.all()) {
            return unlisted.isEmpty() ? Origin.computedFrom(unaggregated) : Origin.UNKNOWN;
        }
        return Origin.computedFrom(groupBy.keys().stream()
                .map(key -> key instanceof Expr.Literal ? outputOrInput(key, result) : values.originOf(key))
                .toList());
    }

    /** DISTINCT, and an ORDER BY that chooses among rows. */
    private Origin picking(List<Expr.SortKey> keys, boolean limited, Projection result) {
        Origin order = Origin.computedFrom(
                keys.stream().map(key -> outputOrInput(key.value(), result)).toList());
        if (!select.distinct()) {
            return limited ? order : Origin.NO_COLUMN;
        }
        return select.distinctOn().isEmpty()
                ? result.wholeRow()
                : select.distinctOn().stream()
                        .map(key -> outputOrInput(key, result))
                        .reduce(order, Origin::or);
    }

    private Origin outputOrInput(Expr key, Projection result) {
        if (key instanceof Expr.Literal number && number.position().isPresent()) {
            int index = number.position().getAsInt() - 1;
            return result.positional() && index >= 0 && index < fields.size()
                    ? fields.get(index).origin()
                    : result.wholeRow();
        }
        if (key instanceof Expr.Star) {
            return result.wholeRow();
        }
        Optional<Origin> output =
                key.bare() instanceof Expr.Name name && name.path().size() == 1
                        ? result.listed(name.last().name())
                        : Optional.empty();
        return output.orElseGet(() -> values.originOf(key));
    }
}
