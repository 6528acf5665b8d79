package dev.sqlwarehouse.analysis.refresh;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.analysis.Names;
import dev.sqlwarehouse.analysis.Parser;
import dev.sqlwarehouse.analysis.Syntax;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.LateralSubSelect;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.TableFunction;
import net.sf.jsqlparser.statement.select.UnionOp;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.select.WithItem;

/** Turns one parsed query into its {@link Shape}, noting the tables and functions that it does not know. */
final class ShapeReader {
    /** {@code doubt} says why the result may depend on more than the known tables. */
    record Reading(Shape shape, Optional<String> doubt) {}

    private final String sql;
    private final Map<Relation, Shape.Table> tables = new HashMap<>();
    private final List<String> doubts = new ArrayList<>();
    private int selects;
    private int windows;

    private ShapeReader(String sql, Map<Relation, List<String>> columnsByTable) {
        this.sql = sql;
        columnsByTable.forEach((relation, columns) -> tables.put(
                new Relation(relation.schema(), relation.name()).lowerCase(),
                new Shape.Table(
                        relation,
                        columns.stream()
                                .map(name -> name.toLowerCase(Locale.ROOT))
                                .toList())));
        if (tables.size() < columnsByTable.size()) {
            doubts.add("two of its inputs differ only in catalog or letter case");
        }
    }

    /** Empty if the parser cannot read the query, or if some SELECT or window in its text is not accounted for. */
    static Optional<Reading> read(String sql, Map<Relation, List<String>> columnsByTable) {
        var reader = new ShapeReader(sql, columnsByTable);
        List<Token> tokens = SqlScanner.tokens(sql);
        // The parser would take "t.k" for the column k of the table t.
        tokens.stream()
                .filter(token ->
                        token.kind() == Token.Kind.QUOTED_NAME && token.text().contains("."))
                .forEach(token -> reader.doubts.add("the name " + token.text() + " has a dot in it"));
        return Parser.parse(sql)
                .map(select -> reader.query(select, Map.of()))
                .filter(shape -> reader.selects
                                == tokens.stream()
                                        .filter(token -> token.is("select"))
                                        .count()
                        && reader.windows
                                == tokens.stream()
                                        .filter(token -> token.is("over"))
                                        .count())
                .map(shape -> new Reading(shape, reader.doubts.stream().findFirst()));
    }

    Shape query(Select select, Map<String, Shape> outerCtes) {
        return query(select, outerCtes, Optional.empty(), new ArrayList<>());
    }

    /** Adds to {@code correlations} the equalities that tie the query to the {@code outer} one. */
    Shape query(Select select, Map<String, Shape> outerCtes, Optional<Names> outer, List<Shape.Link> correlations) {
        Map<String, Shape> ctes = withCtes(select, outerCtes);
        boolean limited = Stream.of(select.getLimit(), select.getLimitBy(), select.getOffset(), select.getFetch())
                .anyMatch(Objects::nonNull);
        if (select instanceof PlainSelect plain) {
            selects++;
            return new BlockReader(this, sql, plain, ctes).read(limited, outer, correlations);
        }
        Shape shape;
        if (select instanceof ParenthesedSelect nested) {
            shape = query(nested.getSelect(), ctes, limited ? Optional.empty() : outer, correlations);
        } else if (select instanceof SetOperationList set) {
            shape = combination(set, ctes);
        } else {
            shape = opaque(
                    Syntax.childrenOf(select), ctes, select instanceof Values ? "VALUES" : unknown("a kind of query"));
        }
        return limited ? new Shape.Opaque(shape.columns(), shape.regular(), List.of(shape), "LIMIT") : shape;
    }

    private Shape combination(SetOperationList set, Map<String, Shape> ctes) {
        List<Shape> branches =
                set.getSelects().stream().map(branch -> query(branch, ctes)).toList();
        boolean keepsAll =
                set.getOperations().stream().allMatch(operation -> operation instanceof UnionOp union && union.isAll());
        var combined = new Shape.Combination(branches.get(0).columns(), branches, keepsAll);
        // The parser hangs a LIMIT of the whole on its last branch.
        boolean limited = set.getSelects().get(branches.size() - 1) instanceof PlainSelect last
                && Stream.of(last.getLimit(), last.getOffset(), last.getFetch()).anyMatch(Objects::nonNull);
        boolean byName = set.getOperations().stream()
                .anyMatch(operation -> operation.toString().matches("(?i).*(NAME|CORRESPONDING).*"));
        return limited || byName
                ? new Shape.Opaque(
                        combined.columns(),
                        !byName && combined.regular(),
                        branches,
                        limited ? "LIMIT" : "UNION BY NAME")
                : combined;
    }

    private Map<String, Shape> withCtes(Select select, Map<String, Shape> outer) {
        List<WithItem<?>> items = requireNonNullElse(select.getWithItemsList(), List.of());
        Map<String, Shape> ctes = items.isEmpty() ? outer : new HashMap<>(outer);
        boolean recursive = items.stream().anyMatch(WithItem::isRecursive);
        for (WithItem<?> item : items) {
            if (!(item.getParenthesedStatement() instanceof Select body)) {
                unknown("a WITH item");
                continue;
            }
            String name = Names.of(item.getAliasName());
            if (recursive) {
                ctes.put(name, new Shape.Opaque(List.of(), false, List.of(), "WITH RECURSIVE"));
            }
            List<String> columns = Stream.ofNullable(item.getWithItemList())
                    .flatMap(List::stream)
                    .map(Object::toString)
                    .toList();
            Shape shape = renamed(query(body, ctes), columns);
            ctes.put(
                    name,
                    recursive
                            ? new Shape.Opaque(shape.columns(), shape.regular(), List.of(shape), "WITH RECURSIVE")
                            : shape);
        }
        return ctes;
    }

    Shape fromItem(FromItem item, Map<String, Shape> ctes) {
        Shape shape;
        if (item instanceof Table table) {
            shape = table(table, ctes);
        } else if (item instanceof LateralSubSelect lateral) {
            Shape inner = query(lateral, ctes);
            shape = new Shape.Opaque(inner.columns(), inner.regular(), List.of(inner), "LATERAL");
        } else if (item instanceof Select select) {
            shape = query(select, ctes);
        } else if (item instanceof ParenthesedFromItem nested && nested.getFromItem() instanceof Values) {
            shape = opaque(List.of(nested), ctes, "VALUES");
        } else {
            shape = opaque(
                    List.of(item),
                    ctes,
                    item instanceof TableFunction ? "a table function" : unknown("a join in parentheses"));
        }
        if (item.getPivot() != null || item.getUnPivot() != null) {
            return new Shape.Opaque(List.of(), false, List.of(shape), "PIVOT");
        }
        if (item.getSampleClause() != null) {
            doubts.add("it takes a random sample");
        }
        List<Alias.AliasColumn> columns =
                item.getAlias() == null ? null : item.getAlias().getAliasColumns();
        return renamed(
                shape,
                Stream.ofNullable(columns)
                        .flatMap(List::stream)
                        .map(column -> column.name)
                        .toList());
    }

    private Shape table(Table table, Map<String, Shape> ctes) {
        String name = Names.of(table.getName());
        Shape known = table.getSchemaName() == null
                ? ctes.get(name)
                : tables.get(new Relation(Names.of(table.getSchemaName()), name));
        if (known == null) {
            doubts.add("it reads " + table.getFullyQualifiedName() + " without ref() or source()");
        }
        return requireNonNullElse(known, new Shape.Opaque(List.of(), false, List.of(), "an unknown table"));
    }

    private static Shape renamed(Shape shape, List<String> written) {
        if (written.isEmpty()) {
            return shape;
        }
        List<String> names = Stream.concat(
                        written.stream().map(Names::of),
                        shape.columns().stream().skip(written.size()))
                .toList();
        return shape.regular() && names.size() == shape.columns().size()
                ? new Shape.Combination(names, List.of(shape), true)
                : new Shape.Opaque(names.subList(0, written.size()), false, List.of(shape), "a list of column names");
    }

    private Shape opaque(List<?> roots, Map<String, Shape> ctes, String why) {
        List<Object> pieces = Syntax.within(roots);
        inspect(pieces);
        return new Shape.Opaque(
                List.of(),
                false,
                Syntax.all(pieces, Select.class).stream()
                        .map(nested -> query(nested, ctes))
                        .toList(),
                why);
    }

    private String unknown(String what) {
        doubts.add("it holds " + what + " that is not understood");
        return what;
    }

    /** Counts the windows among the pieces, and returns the names of the functions that they call. */
    List<String> inspect(List<Object> pieces) {
        windows += BlockReader.windowsIn(pieces).size();
        List<String> called = BlockReader.functionsIn(pieces);
        called.stream()
                .filter(name -> !KnownFunctions.isKnown(name))
                .forEach(name ->
                        doubts.add("it calls " + name + "(), which is not known to depend on its arguments alone"));
        return called;
    }
}
