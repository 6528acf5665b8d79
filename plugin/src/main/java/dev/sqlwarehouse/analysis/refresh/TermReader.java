package dev.sqlwarehouse.analysis.refresh;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.analysis.Names;
import dev.sqlwarehouse.analysis.Syntax;
import dev.sqlwarehouse.analysis.Syntax.Span;
import dev.sqlwarehouse.analysis.refresh.Shape.Slot;
import dev.sqlwarehouse.analysis.refresh.Shape.Term;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.Select;

/** Recognises an expression of one column, and cuts its formula out of the query's own text. */
record TermReader(String sql, Names names) {
    Optional<Term> read(Expression expression) {
        if (Syntax.corrected(expression) instanceof Column column) {
            return names.resolve(column).map(slot -> new Term(slot, Formula.IDENTITY));
        }
        List<Object> pieces = Syntax.within(List.of(expression));
        List<Column> columns = Syntax.all(pieces, Column.class);
        Set<Optional<Slot>> slots = columns.stream().map(names::resolve).collect(toSet());
        boolean scalar =
                pieces.stream().noneMatch(piece -> piece instanceof Select || piece instanceof AnalyticExpression)
                        && BlockReader.functionsIn(pieces).stream().allMatch(KnownFunctions::isScalar);
        if (!scalar || slots.size() != 1) {
            return Optional.empty();
        }
        return slots.iterator()
                .next()
                .flatMap(slot -> formula(expression, columns).map(formula -> new Term(slot, formula)));
    }

    private Optional<Formula> formula(Expression expression, List<Column> columns) {
        Optional<Span> whole = exactSpan(expression);
        List<Span> holes = columns.stream()
                .flatMap(column -> exactSpan(column).stream())
                .sorted(Comparator.comparingInt(Span::start))
                .toList();
        if (whole.isEmpty() || holes.size() < columns.size()) {
            return Optional.empty();
        }
        List<String> pieces = new ArrayList<>();
        int position = whole.get().start();
        for (Span hole : holes) {
            pieces.add(sql.substring(position, hole.start()));
            position = hole.end();
        }
        pieces.add(sql.substring(position, whole.get().end()));
        return Optional.of(new Formula(pieces))
                .filter(formula -> pieces.stream().noneMatch(this::namesAColumn));
    }

    // Whatever else the parser may take for a keyword must not stay in a formula as a second column.
    private boolean namesAColumn(String piece) {
        List<Token> tokens = SqlScanner.tokens(piece);
        return IntStream.range(0, tokens.size())
                .filter(index -> tokens.get(index).isName()
                        && (index == 0 || !tokens.get(index - 1).is("as")))
                .filter(index ->
                        index + 1 == tokens.size() || !tokens.get(index + 1).is("("))
                .anyMatch(index -> names.inputs().stream()
                        .anyMatch(input -> input.shape()
                                .columns()
                                .contains(tokens.get(index).name())));
    }

    // The parser's positions are believed only where the text there is what it would print.
    private Optional<Span> exactSpan(Expression expression) {
        return Syntax.spanOf(expression)
                .filter(span -> 0 <= span.start() && span.start() < span.end() && span.end() <= sql.length())
                .filter(span -> words(sql.substring(span.start(), span.end())).equals(words(expression.toString())));
    }

    private static List<String> words(String text) {
        return SqlScanner.tokens(text).stream().map(Token::name).toList();
    }
}
