package dev.sqlwarehouse.analysis.binding;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Binds functions that make rows of each row, such as UNNEST. */
record RowFunctions(Binder binder) {
    /** Joins rows to those that a function in FROM makes of them. Its arguments see {@code scope}, and the result names just its own columns. */
    FromBinder.Bound inFrom(Operator rows, NameScope scope, From.Generated function, boolean outer) {
        Token name = function.alias()
                .name()
                .orElseThrow(() -> new NotUnderstood(
                        function,
                        "a function that gives rows and has no alias",
                        "give it one, as in unnest(tags) as t(tag)"));
        Term call = Term.format(
                function.ordinality() ? "%s with ordinality" : "%s",
                call(new TermBinder(binder, scope, List.of()), function.call()));
        String columns = function.alias().columns().isEmpty()
                ? ""
                : function.alias().columns().stream().map(Token::text).collect(joining(", ", "(", ")"));
        List<Slot> made = binder.operators().slots(columnsOf(call, name.text(), columns));
        return new FromBinder.Bound(
                new Operator.Expand(rows, call, made, outer),
                NameScope.of(binder.names(), List.of(binder.names().of(name)), made));
    }

    /** Binds an entry of the select list that is an UNNEST of an array. Any other, and a second one, stay not understood. */
    Operator inSelect(Operator rows, TermBinder terms, Block.Select select) {
        Optional<Expr.Call> unnest = select.items().stream()
                .flatMap(item -> item.value() instanceof Expr.Call call
                                && call.name().equals("unnest")
                                && call.arguments().size() == 1
                        ? Stream.of(call)
                        : Stream.empty())
                .findFirst();
        OperatorFactory operators = binder.operators();
        if (unnest.isEmpty()
                || !operators
                        .typesOf(List.of(terms.bind(unnest.get().arguments().get(0))))
                        .get(0)
                        .standardName()
                        .matches("(?s)_.*|.*\\[]")) {
            return rows;
        }
        Term call = call(terms, unnest.get());
        List<Column> columns = columnsOf(call, "s", "");
        // In FROM, an engine may spread a record over several columns.
        if (!columns.stream().map(Column::type).toList().equals(operators.typesOf(List.of(call)))) {
            return rows;
        }
        Slot made = operators.slot(columns.get(0).type(), "");
        terms.define(unnest.get(), Term.of(made));
        return new Operator.Expand(rows, call, List.of(made), false);
    }

    private Term call(TermBinder terms, Expr.Call call) {
        if (!KnownFunctions.makesRows(call.name())
                || call.name().equals("table")
                || binder.operators().environment().isUsersFunction(call.name())) {
            throw new NotUnderstood(call, "a function that gives rows");
        }
        return terms.marked(terms.spliced(call.span(), call.operands()), call.span());
    }

    private List<Column> columnsOf(Term call, String alias, String columns) {
        OperatorFactory operators = binder.operators();
        return operators
                .environment()
                .describe("select %1$s.* from %2$s as __wh_rows cross join %3$s as %1$s%4$s"
                        .formatted(alias, operators.noRowsOf(call.slots().stream()), call.sql(), columns));
    }
}
