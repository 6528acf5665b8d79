package dev.sqlwarehouse.analysis.binding;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.Span;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds one SELECT, clause by clause. */
final class SelectBinder {
    private final Binder binder;
    private final OperatorFactory operators;
    private final Block.Select select;
    private final NameScope scope;
    private final TermBinder terms;
    private final Subqueries subqueries;
    private Operator rows;

    /** Represents an entry of the select list after stars have been spelled out. It has either a value or a column. */
    private record Entry(String label, Optional<Expr> value, Optional<Slot> column) {}

    SelectBinder(Binder binder, Block.Select select) {
        this.binder = binder;
        this.operators = binder.operators();
        this.select = select;
        FromBinder.Bound from = new FromBinder(binder)
                .bind(select.from().orElseThrow(() -> new NotUnderstood(select, "no FROM")), conjuncts(select.where()));
        this.rows = from.rows();
        this.scope = from.scope();
        this.terms = new TermBinder(binder, scope, select.items());
        this.subqueries = new Subqueries(binder, terms);
    }

    static List<Expr> conjuncts(Optional<Expr> condition) {
        return condition.map(Expr::conjuncts).orElse(List.of());
    }

    Operator bind(Optional<Block.Ordered> ordered) {
        List<Entry> entries =
                named(select.items().stream().flatMap(this::expand).toList());
        List<Expr.SortKey> order = ordered.map(Block.Ordered::keys).orElse(List.of());
        List<Expr> later = Stream.of(
                        select.items().stream().map(Block.Item::value),
                        select.qualify().stream(),
                        order.stream(),
                        select.distinctOn().stream())
                .<Expr>flatMap(Function.identity())
                .toList();
        filter(select.where());
        group(
                entries,
                Stream.of(later.stream(), select.having().stream(), select.windows().values().stream())
                        .<Expr>flatMap(Function.identity())
                        .toList());
        Stream.concat(select.having().stream(), select.qualify().stream()).forEach(terms::refuseAmbiguousAliases);
        filter(select.having());
        rows = subqueries.addValues(rows, later);
        var windows = new Windows(binder, terms, select.windows());
        rows = windows.add(rows, later);
        filter(select.qualify());
        if (select.groupBy().isEmpty() && select.distinctOn().isEmpty()) {
            rows = new RowFunctions(binder).inSelect(rows, terms, select);
        }
        List<Operator.Output> columns = operators.outputs(entries.stream()
                .map(entry -> new OperatorFactory.Named(entry.label(), termOf(entry)))
                .toList());
        List<Slot> outputs = columns.stream().map(Operator.Output::slot).toList();
        boolean distinctRows = select.distinct() && select.distinctOn().isEmpty();
        if (ordered.isEmpty() && select.distinctOn().isEmpty()) {
            rows = new Operator.Project(rows, columns);
            return distinctRows ? Grouping.distinct(binder, rows, select) : rows;
        }
        rows = operators.extend(rows, columns);
        Function<Expr, Term> sortValue = value -> sortValue(value, columns, distinctRows);
        List<Term> keys =
                order.stream().map(key -> sortKey(binder, key, sortValue)).toList();
        if (distinctRows) {
            rows = Grouping.by(binder, rows, outputs, select);
        } else if (select.distinct()) {
            rows = windows.firstOfEach(
                    rows, select.distinctOn().stream().map(sortValue).toList(), keys, select);
        }
        Operator sorted =
                ordered.map(clauses -> sort(binder, rows, keys, clauses)).orElse(rows);
        return operators.project(
                sorted, outputs.stream().map(OperatorFactory.Named::of).toList());
    }

    /** Gives those without a name the one that the engine makes up. A subquery of an expression cannot be put to it alone. */
    private List<Entry> named(List<Entry> entries) {
        if (binder.isEnclosed()
                || entries.stream().noneMatch(entry -> entry.label().isEmpty())) {
            return entries;
        }
        List<Column> columns = new OpaqueBlocks(binder).columnsOf(select, false);
        if (columns.size() != entries.size()) {
            throw new NotUnderstood(select, "columns that the engine counts in its own way");
        }
        return IntStream.range(0, entries.size())
                .mapToObj(index -> entries.get(index).label().isEmpty()
                        ? new Entry(
                                columns.get(index).name(),
                                entries.get(index).value(),
                                entries.get(index).column())
                        : entries.get(index))
                .toList();
    }

    /** Sorts the rows of a set operation, or of a query in parentheses. */
    static Operator sorted(Binder binder, Operator rows, Block.Ordered ordered) {
        Function<Expr, Term> output = value -> Term.of(outputNamed(binder, value, rows.outputs())
                .orElseThrow(() -> new NotUnderstood(value, "an ORDER BY over a computed value")));
        return sort(
                binder,
                rows,
                ordered.keys().stream().map(key -> sortKey(binder, key, output)).toList(),
                ordered);
    }

    private static Operator sort(Binder binder, Operator rows, List<Term> keys, Block.Ordered ordered) {
        Term limit = ordered.limit()
                .map(new TermBinder(binder, NameScope.empty(binder.names()), List.of())::bind)
                .orElse(Term.of(""));
        Optional<Long> needed = ordered.limit()
                .filter(clause -> !keys.isEmpty() && binder.operators().hasRowsToFollow(rows))
                .flatMap(clause -> rowsNeeded(clause.span().in(binder.sql().text())));
        Operator first = needed.<Operator>map(count -> new Operator.Candidates(
                        rows, Term.join(", ", keys), count, binder.operators().slot(SqlType.BOOLEAN, "")))
                .orElse(rows);
        Operator sorted = new Operator.Sort(
                first,
                keys.isEmpty() ? limit : Term.format("order by %s %s", Term.join(", ", keys), limit),
                ordered.limit().map(clause -> binder.locationOf(clause.span().start())));
        return needed.isEmpty()
                ? sorted
                : new Operator.Project(
                        sorted,
                        rows.outputs().stream()
                                .map(slot -> new Operator.Output(slot, Term.of(slot)))
                                .toList());
    }

    /** Returns the sum of a LIMIT and its OFFSET, where both are small numbers. */
    private static Optional<Long> rowsNeeded(String clause) {
        String words = SqlScanner.tokens(clause).stream().map(Token::name).collect(joining(" "));
        String offset = "(offset \\d{1,5}( rows?)?)";
        return words.matches("(%1$s )?(limit [1-9]\\d{0,4}|fetch (first|next) [1-9]\\d{0,4} rows? only)( %1$s)?"
                        .formatted(offset))
                ? Optional.of(Pattern.compile("\\d+")
                        .matcher(words)
                        .results()
                        .mapToLong(number -> Long.parseLong(number.group()))
                        .sum())
                : Optional.empty();
    }

    private static Term sortKey(Binder binder, Expr.SortKey key, Function<Expr, Term> value) {
        String direction = new Span(key.value().span().end(), key.span().end())
                .in(binder.sql().text());
        return Term.format("%s%s", value.apply(key.value()), Term.of(direction));
    }

    private Term sortValue(Expr value, List<Operator.Output> columns, boolean onlyOutputs) {
        Optional<Slot> output = outputNamed(
                binder, value, columns.stream().map(Operator.Output::slot).toList());
        if (output.isPresent()) {
            return Term.of(output.get());
        }
        terms.refuseAmbiguousAliases(value);
        Term term = terms.bind(value);
        return columns.stream()
                .filter(column -> column.term().normal().equals(term.normal()))
                .map(column -> Term.of(column.slot()))
                .findFirst()
                .or(() -> onlyOutputs ? Optional.empty() : Optional.of(term))
                .orElseThrow(() -> new NotUnderstood(value, "an ORDER BY beyond its DISTINCT columns"));
    }

    private static Optional<Slot> outputNamed(Binder binder, Expr value, List<Slot> outputs) {
        if (value.bare() instanceof Expr.Literal number) {
            return Optional.of(outputs.get(position(number, outputs.size())));
        }
        if (!(value.bare() instanceof Expr.Name name) || name.path().size() > 1) {
            return Optional.empty();
        }
        if (outputs.stream().anyMatch(slot -> slot.label().isEmpty())) {
            throw new NotUnderstood(name, "an ORDER BY that may mean a column without a name");
        }
        return NameScope.of(binder.names(), List.of(), outputs).resolve(name);
    }

    private static int position(Expr.Literal number, int columns) {
        int position = number.position().orElse(0);
        if (position < 1 || position > columns) {
            throw new NotUnderstood(number, "a constant in place of a column");
        }
        return position - 1;
    }

    private Term termOf(Entry entry) {
        return entry.value()
                .map(terms::bind)
                .orElseGet(() -> terms.column(entry.column().orElseThrow(), select));
    }

    private Stream<Entry> expand(Block.Item item) {
        if (!(item.value() instanceof Expr.Star star)) {
            // A column keeps its own letter case, which an opaque reader may quote.
            Optional<String> own = item.alias().isEmpty() && item.value().bare() instanceof Expr.Name name
                    ? scope.resolve(name).map(Slot::label)
                    : Optional.empty();
            return Stream.of(new Entry(
                    own.or(() -> item.name().map(Token::exactName)).orElse(""),
                    Optional.of(item.value()),
                    Optional.empty()));
        }
        List<Slot> columns = star.qualifier().isEmpty()
                ? scope.visible()
                : scope.table(star.qualifier(), star)
                        .filter(table -> !scope.from().hasJoinedColumns()
                                || operators.environment().dialect().qualifiesJoinedColumns())
                        .orElseThrow(() -> new NotUnderstood(star, "a star over something other than a table"))
                        .columns();
        for (Token name : Stream.concat(
                        star.excluded().stream(), star.replaced().stream().flatMap(other -> other.name().stream()))
                .toList()) {
            // Over a join, the engine has rules of its own for a name that both sides have.
            if (scope.from().tables().stream()
                                    .flatMap(table -> table.columns().stream())
                                    .filter(slot -> slot.label().equalsIgnoreCase(name.name()))
                                    .count()
                            != 1
                    && (star.qualifier().isEmpty() || scope.from().hasJoinedColumns())) {
                throw new NotUnderstood(star, "a star that leaves out or replaces a name which two columns have");
            }
        }
        return columns.stream()
                .filter(slot ->
                        star.excluded().stream().noneMatch(name -> name.name().equalsIgnoreCase(slot.label())))
                .map(slot -> new Entry(
                        slot.label(),
                        star.replaced().stream()
                                .filter(other -> other.name()
                                        .filter(name -> name.name().equalsIgnoreCase(slot.label()))
                                        .isPresent())
                                .map(Block.Item::value)
                                .findFirst(),
                        Optional.of(slot)));
    }

    // Those without a subquery go first, since they can go into the joins.
    private void filter(Optional<Expr> condition) {
        Map<Boolean, List<Expr>> nests = conjuncts(condition).stream()
                .collect(Collectors.partitioningBy(
                        each -> !subqueries.openIn(List.of(each)).isEmpty()));
        for (Expr plain : nests.getOrDefault(false, List.of())) {
            rows = new Conditions(operators).filter(rows, terms.condition(plain));
        }
        for (Expr nesting : nests.getOrDefault(true, List.of())) {
            rows = subqueries.filter(rows, nesting);
        }
    }

    private void group(List<Entry> entries, List<Expr> clauses) {
        List<Expr.Call> calls = clauses.stream()
                .flatMap(Expr::within)
                .filter(Grouping::isAggregate)
                .map(Expr.Call.class::cast)
                .toList();
        if (calls.isEmpty() && select.groupBy().isEmpty() && select.having().isEmpty()) {
            return;
        }
        Block.GroupBy groupBy = select.groupBy().orElse(new Block.GroupBy(select.span(), List.of(), false, false));
        List<Entry> keys = groupBy.all()
                ? entries.stream().filter(this::isKeyOfAll).toList()
                : GroupingSets.keysOf(groupBy).stream()
                        .map(key -> keyOf(key, entries))
                        .toList();
        rows = subqueries.addValues(rows, List.copyOf(calls));
        List<OperatorFactory.Named> values = keys.stream()
                .map(key -> {
                    Term term = termOf(key);
                    return new OperatorFactory.Named(labelOf(key, term, entries), term);
                })
                .toList();
        if (groupBy.sets()) {
            rows = new GroupingSets(binder, terms, groupBy).add(rows, values, calls);
            return;
        }
        rows = new Grouping(
                        binder,
                        terms,
                        groupBy.keys().isEmpty()
                                ? calls.stream()
                                        .<Syntax>map(call -> call)
                                        .findFirst()
                                        .orElse(select)
                                : groupBy.keys().get(0))
                .add(rows, values, calls);
    }

    private boolean isKeyOfAll(Entry entry) {
        List<Expr> parts = entry.value().stream().flatMap(Expr::within).toList();
        boolean aggregates = parts.stream().anyMatch(Grouping::isAggregate);
        if (!aggregates && entry.value().isPresent() && parts.stream().noneMatch(Expr.Name.class::isInstance)) {
            throw new NotUnderstood(entry.value().get(), "a constant under GROUP BY ALL");
        }
        return !aggregates;
    }

    private Entry keyOf(Expr key, List<Entry> entries) {
        return key.bare() instanceof Expr.Literal number
                ? entries.get(position(number, entries.size()))
                : new Entry(
                        "",
                        Optional.of(
                                key.bare() instanceof Expr.Name name
                                                && scope.resolve(name).isEmpty()
                                                && scope.passesOn(name)
                                        ? terms.aliased(name).orElse(key)
                                        : key),
                        Optional.empty());
    }

    private String labelOf(Entry key, Term term, List<Entry> entries) {
        return Stream.concat(
                        Stream.of(key),
                        entries.stream().filter(entry -> textOf(entry).equalsIgnoreCase(textOf(key))))
                .map(Entry::label)
                .filter(label -> !label.isEmpty())
                .findFirst()
                .orElseGet(() -> term.asSlot().map(Slot::label).orElse(""));
    }

    private String textOf(Entry entry) {
        return entry.value().map(value -> value.span().in(binder.sql().text())).orElse(entry.label());
    }
}
