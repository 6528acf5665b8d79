package dev.sqlwarehouse.analysis.lineage;

import dev.sqlwarehouse.analysis.Names;
import dev.sqlwarehouse.analysis.Syntax;
import dev.sqlwarehouse.analysis.refresh.BlockReader;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LambdaExpression;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.Select;

/** Finds the origin of an expression within one SELECT, whose named windows these are. */
record ValueTracer(QueryTracer query, ColumnScope scope, List<WindowDefinition> windows) {
    Origin originOf(Expression expression) {
        return asColumn(expression).map(this::column).orElseGet(() -> computedFrom(List.of(expression)));
    }

    /** The column that the expression is, if it is no more than that. */
    static Optional<Column> asColumn(Expression expression) {
        if (expression instanceof ParenthesedExpressionList<?> nested && nested.size() == 1) {
            return asColumn(nested.get(0));
        }
        return Syntax.corrected(expression) instanceof Column column && column.getArrayConstructor() == null
                ? Optional.of(column)
                : Optional.empty();
    }

    Origin computedFrom(Collection<?> syntax) {
        List<Object> pieces = new ArrayList<>(Syntax.within(syntax));
        pieces.addAll(Syntax.within(windowsNamedIn(pieces)));
        List<String> parameters = Syntax.all(pieces, LambdaExpression.class).stream()
                .flatMap(lambda -> lambda.getIdentifiers().stream())
                .map(Names::of)
                .toList();
        List<Origin> parts = new ArrayList<>();
        for (Column column : Syntax.all(pieces, Column.class)) {
            String first = partsOf(column).get(0);
            if (!parameters.contains(first)) {
                parts.add(column(column));
            } else if (scope.everything().listed(first).isPresent()) {
                // Outside its lambda, the name would mean the column.
                parts.add(Origin.UNKNOWN);
            }
        }
        Syntax.all(pieces, Select.class).forEach(nested -> parts.add(subquery(nested, pieces)));
        parts.add(stars(pieces));
        return Origin.computedFrom(parts);
    }

    private Origin column(Column column) {
        return query.noteNamed(scope.resolve(partsOf(column)));
    }

    private static List<String> partsOf(Column column) {
        List<String> parts = SqlScanner.tokens(column.getFullyQualifiedName()).stream()
                .takeWhile(token -> token.isName() || token.is("."))
                .filter(Token::isName)
                .map(token -> Names.of(token.text()))
                .toList();
        return parts.isEmpty() ? List.of(column.getColumnName()) : parts;
    }

    private List<WindowDefinition> windowsNamedIn(List<Object> pieces) {
        List<String> names = Syntax.all(pieces, AnalyticExpression.class).stream()
                .flatMap(call -> Stream.of(
                        call.getWindowName(),
                        call.getWindowDefinition() == null
                                ? null
                                : call.getWindowDefinition().getWindowName()))
                .filter(Objects::nonNull)
                .map(Names::of)
                .toList();
        return windows.stream()
                .filter(window -> names.contains(Names.of(window.getWindowName())))
                .toList();
    }

    private Origin subquery(Select nested, List<Object> pieces) {
        Projection result = query.query(nested, Optional.of(scope));
        boolean onlyExistence = Syntax.all(pieces, ExistsExpression.class).stream()
                .anyMatch(exists -> nested.equals(exists.getRightExpression()));
        return onlyExistence ? result.rows() : result.rows().or(result.wholeRow());
    }

    // The star of count(*) reads no column.
    private Origin stars(List<Object> pieces) {
        List<String> functions = BlockReader.functionsIn(pieces);
        List<AllTableColumns> wholeRows = Syntax.all(pieces, AllTableColumns.class);
        int bare = Syntax.all(pieces, AllColumns.class).size() - wholeRows.size();
        if (functions.contains("columns")
                || bare > functions.stream().filter("count"::equals).count()) {
            return Origin.UNKNOWN;
        }
        return Origin.computedFrom(wholeRows.stream()
                .map(star -> scope.table(Names.of(star.getTable().getName()))
                        .map(Projection::wholeRow)
                        .orElse(Origin.UNKNOWN))
                .toList());
    }
}
