package dev.sqlwarehouse.analysis.lineage;

import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the origin of an expression within one SELECT, whose named windows these are. */
record ValueTracer(QueryTracer query, ColumnScope scope, Map<String, Expr.Window> windows) {
    Origin originOf(Expr expression) {
        return expression.bare() instanceof Expr.Name name ? column(name) : computedFrom(List.of(expression));
    }

    Origin computedFrom(Collection<? extends Expr> expressions) {
        return computedFrom(expressions, List.of());
    }

    private Origin computedFrom(Collection<? extends Expr> expressions, List<String> parameters) {
        return Origin.computedFrom(expressions.stream()
                .map(expression -> read(expression, parameters))
                .toList());
    }

    /** {@code parameters} are those of the lambdas around it. */
    private Origin read(Expr expression, List<String> parameters) {
        if (expression instanceof Expr.Name name) {
            String first = name.path().get(0).name();
            // What looks like a lambda over a column's name may be JSON's arrow.
            return !parameters.contains(first)
                    ? column(name)
                    : scope.everything().listed(first).isPresent() ? Origin.UNKNOWN : Origin.NO_COLUMN;
        }
        if (expression instanceof Expr.Lambda lambda) {
            return read(
                    lambda.body(),
                    Stream.concat(parameters.stream(), QueryTracer.names(lambda.parameters()).stream())
                            .toList());
        }
        if (expression instanceof Expr.Subquery nested) {
            Projection result = query.query(nested.query(), Optional.of(scope));
            return nested.role() == Expr.Role.EXISTENCE
                    ? result.rows()
                    : result.rows().or(result.wholeRow());
        }
        if (expression instanceof Expr.Star star) {
            return star.qualifier().isEmpty() ? Origin.UNKNOWN : tableOf(star).wholeRow();
        }
        if (expression instanceof Expr.Unread
                || (expression instanceof Expr.Call call && call.name().equals("columns"))) {
            return Origin.UNKNOWN;
        }
        if (expression instanceof Expr.Call call && call.name().contains(".")) {
            return computedFrom(call.operands(), parameters).or(receiverOf(call));
        }
        // Within an aggregate, a column always wins over an alias.
        if (scope.afterSelectList()
                && expression instanceof Expr.Call call
                && call.over().isEmpty()
                && KnownFunctions.isAggregate(call.name())) {
            return new ValueTracer(query, scope.placed(false), windows).read(expression, parameters);
        }
        List<Expr> operands = new ArrayList<>(expression.operands());
        if (expression instanceof Expr.Call call && call.countsRows()) {
            operands.removeAll(call.arguments());
        } else if (expression instanceof Expr.Window window) {
            // A window builds only on one that is defined before it, or later in the text than its call.
            window.base().map(base -> windows.get(base.name())).ifPresent(base -> {
                if (!windows.containsValue(window)
                        || base.span().start() < window.span().start()) {
                    operands.add(base);
                }
            });
        }
        return computedFrom(operands, parameters);
    }

    /** Returns the columns that a star stands for. */
    Projection tableOf(Expr.Star star) {
        return star.qualifier().isEmpty()
                ? scope.everything()
                : scope.table(star.qualifier().get(star.qualifier().size() - 1)).orElse(Projection.UNKNOWN);
    }

    private Origin column(Expr.Name name) {
        return query.noteNamed(scope.resolve(name.path()));
    }

    /** DuckDB reads {@code s.lower()} as {@code lower(s)}, where other engines see a function's schema. */
    private Origin receiverOf(Expr.Call call) {
        List<Token> path = Stream.of(call.name().split("\\."))
                .map(part -> new Token(Token.Kind.WORD, part, call.span().start()))
                .toList();
        boolean mayBeColumn = query.tracesLogic()
                || scope.everything().listed(path.get(0).name()).isPresent()
                || scope.table(path.get(0)).isPresent();
        return mayBeColumn && path.size() > 1
                ? query.noteNamed(scope.resolve(path.subList(0, path.size() - 1)))
                : Origin.NO_COLUMN;
    }
}
