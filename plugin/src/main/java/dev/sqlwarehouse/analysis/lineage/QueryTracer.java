package dev.sqlwarehouse.analysis.lineage;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.analysis.Names;
import dev.sqlwarehouse.analysis.Parser;
import dev.sqlwarehouse.analysis.lineage.Projection.Field;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperation;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.UnionOp;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.select.WithItem;

/** Follows a query's columns back to those of the tables that it reads. */
public final class QueryTracer {
    private static final int MOST_RECURSIONS = 50;

    /** {@code named} are the columns that the query spells out anywhere, even to no effect on its result. */
    public record Trace(Projection result, Set<ColumnId> named) {
        public static final Trace UNKNOWN = new Trace(Projection.UNKNOWN, Set.of());
    }

    private final Map<Relation, Projection> tables;
    private final Map<String, Projection> ctes;
    private final Set<ColumnId> named;

    private QueryTracer(Map<Relation, Projection> tables, Map<String, Projection> ctes, Set<ColumnId> named) {
        this.tables = tables;
        this.ctes = ctes;
        this.named = named;
    }

    /** The tables' names are in lower case and have no catalog; one that is read by a bare name has no schema. */
    public static Trace trace(String sql, Map<Relation, Projection> tables) {
        var tracer = new QueryTracer(tables, Map.of(), new HashSet<>());
        return Parser.parse(forParser(sql))
                .map(select -> new Trace(tracer.query(select, Optional.empty()), tracer.named))
                .orElse(Trace.UNKNOWN);
    }

    // The parser refuses DuckDB's comma before FROM, and splits a quoted name at its dots.
    private static String forParser(String sql) {
        var text = new StringBuilder(sql);
        List<Token> tokens = SqlScanner.tokens(sql);
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            if (token.kind() == Token.Kind.QUOTED_NAME) {
                text.replace(token.start(), token.end(), token.text().replace('.', Names.HIDDEN_DOT));
            } else if (token.is("from") && index > 0 && tokens.get(index - 1).is(",")) {
                text.setCharAt(tokens.get(index - 1).start(), ' ');
            }
        }
        return text.toString();
    }

    Origin noteNamed(Origin origin) {
        named.addAll(origin.inputs());
        return origin;
    }

    Projection table(Table table) {
        var name = new Relation(Names.of(requireNonNullElse(table.getSchemaName(), "")), Names.of(table.getName()));
        Projection cte = name.schema().isEmpty() ? ctes.get(name.name()) : null;
        return cte != null ? cte : tables.getOrDefault(name, Projection.UNKNOWN);
    }

    Projection query(Select select, Optional<ColumnScope> outer) {
        QueryTracer inner = this;
        List<WithItem<?>> items = requireNonNullElse(select.getWithItemsList(), List.of());
        boolean recursive = items.stream().anyMatch(WithItem::isRecursive);
        for (WithItem<?> item : items) {
            inner = inner.with(item, inner.cte(item, recursive, outer));
        }
        return inner.body(select, outer);
    }

    private QueryTracer with(WithItem<?> item, Projection columns) {
        Map<String, Projection> more = new HashMap<>(ctes);
        more.put(Names.of(item.getAliasName()), columns);
        return new QueryTracer(tables, more, named);
    }

    private Projection cte(WithItem<?> item, boolean recursive, Optional<ColumnScope> outer) {
        if (!(item.getParenthesedStatement() instanceof ParenthesedSelect body)) {
            return Projection.UNKNOWN;
        }
        List<String> aliases = Stream.ofNullable(item.getWithItemList())
                .flatMap(List::stream)
                .map(alias -> Names.of(alias.toString()))
                .toList();
        if (!recursive || !(body.getSelect() instanceof SetOperationList union)) {
            return query(body, outer).renamed(aliases);
        }
        // Each round can only add inputs, so the origins settle.
        Projection settled = query(union.getSelect(0), outer).renamed(aliases);
        for (int round = 0; round < MOST_RECURSIONS; round++) {
            Projection next = with(item, settled).query(body, outer).renamed(aliases);
            if (next.fields().equals(settled.fields()) && next.rows().equals(settled.rows())) {
                return next;
            }
            settled = next;
        }
        return Projection.UNKNOWN;
    }

    private Projection body(Select select, Optional<ColumnScope> outer) {
        if (select instanceof PlainSelect plain) {
            return new SelectTracer(this, plain, outer).trace();
        }
        Projection result = Projection.UNKNOWN;
        boolean limited = isLimited(select);
        if (select instanceof ParenthesedSelect nested) {
            result = query(nested.getSelect(), outer);
        } else if (select instanceof SetOperationList set) {
            result = query(set.getSelect(0), outer);
            for (int index = 1; index < set.getSelects().size(); index++) {
                result = combine(result, set.getOperation(index - 1), query(set.getSelect(index), outer));
            }
            // The parser hangs a LIMIT of the whole on its last branch.
            limited |= isLimited(set.getSelect(set.getSelects().size() - 1));
        } else if (select instanceof Values values) {
            result = values(values.getExpressions(), new ValueTracer(this, new ColumnScope(outer), List.of()));
        }
        return limited ? result.decidedBy(result.wholeRow()) : result;
    }

    static boolean isLimited(Select select) {
        return Stream.of(select.getLimit(), select.getOffset(), select.getFetch())
                .anyMatch(Objects::nonNull);
    }

    private static Projection combine(Projection left, SetOperation operation, Projection right) {
        if (!(operation instanceof UnionOp union)) {
            return left.decidedBy(left.wholeRow().or(right.wholeRow()).or(right.rows()));
        }
        String spelling = union.toString();
        if (spelling.matches("(?i).*CORRESPONDING.*")) {
            return Projection.UNKNOWN;
        }
        Projection united = spelling.matches("(?i).*NAME.*") ? left.unitedByName(right) : left.unitedByPosition(right);
        return spelling.matches("(?i).*\\bALL\\b.*") ? united : united.decidedBy(united.wholeRow());
    }

    private static Projection values(ExpressionList<?> written, ValueTracer tracer) {
        List<?> rows = written instanceof ParenthesedExpressionList ? List.of(written) : written;
        return rows.stream()
                .map(row -> row instanceof ExpressionList<?> cells ? (List<?>) cells : List.of(row))
                .map(cells -> cells.stream()
                        .map(cell -> new Field("", tracer.computedFrom(List.of(cell))))
                        .toList())
                .map(fields -> new Projection(fields, Optional.empty(), true, Origin.NO_COLUMN))
                .reduce(Projection::unitedByPosition)
                .orElse(Projection.UNKNOWN);
    }
}
