package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Measure;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives each subquery in the expressions of one SELECT an operator of its own. */
record Subqueries(Binder binder, TermBinder terms) {

    /** Holds the rows that a subquery reads, its text over them, and what each of its equalities compares. */
    private record Bound(
            Operator rows, Term query, List<List<Term>> equalities, boolean repeatable, boolean correlated) {}

    List<Expr.Subquery> openIn(List<Expr> expressions) {
        return expressions.stream()
                .flatMap(Expr::within)
                .flatMap(part -> part instanceof Expr.Subquery nested && !terms.isDefined(nested)
                        ? Stream.of(nested)
                        : Stream.empty())
                .toList();
    }

    /** Computes their values. */
    Operator addValues(Operator rows, List<Expr> expressions) {
        Operator all = rows;
        for (Expr.Subquery nested : openIn(expressions)) {
            if (nested.role() == Expr.Role.SET) {
                throw new NotUnderstood(nested, "an IN with a subquery in that place");
            }
            Bound bound = bind(nested);
            Slot result = binder.operators()
                    .slot(
                            binder.operators()
                                    .typesOf(
                                            List.of(bound.query()), bound.rows().outputs())
                                    .get(0),
                            "");
            all = apply(all, bound, bound.query(), Optional.of(result), bound.equalities(), nested);
            terms.define(nested, Term.of(result));
        }
        return all;
    }

    /** A condition keeps a lone subquery, so that the engine can make a join of it. */
    Operator filter(Operator rows, Expr condition) {
        List<Expr.Subquery> open = openIn(List.of(condition));
        if (open.size() > 1) {
            return new Operator.Filter(addValues(rows, List.of(condition)), terms.bind(condition));
        }
        Expr.Subquery nested = open.get(0);
        Bound bound = bind(nested);
        if (condition.bare() instanceof Expr.Operation among
                && among.is("not in")
                && among.operands().get(1).equals(nested)
                && !bound.correlated()
                && bound.rows().outputs().size() == 1) {
            Optional<Operator> rest = notIn(rows, among.operands().get(0), bound.rows(), nested);
            if (rest.isPresent()) {
                return rest.get();
            }
        }
        terms.define(nested, bound.query());
        Term whole = terms.bind(condition);
        terms.undefine(nested);
        List<List<Term>> equalities = new ArrayList<>(bound.equalities());
        // Here false and NULL come to the same, so a NULL among the values changes nothing.
        if (condition.bare() instanceof Expr.Operation among
                && among.is("in")
                && among.operands().get(1).equals(nested)
                && !bound.correlated()
                && bound.rows().outputs().size() == 1) {
            equalities.add(List.of(
                    terms.bind(among.operands().get(0)),
                    Term.of(bound.rows().outputs().get(0))));
        }
        return apply(rows, bound, whole, Optional.empty(), equalities, nested);
    }

    /**
     * Takes NOT IN apart. A row stays if no value equals its own, which an equality can follow, and if the values are none, or else
     * neither they nor its own have a NULL, which seldom changes.
     */
    private Optional<Operator> notIn(Operator rows, Expr own, Operator values, Syntax where) {
        OperatorFactory operators = binder.operators();
        if (own.bare() instanceof Expr.Operation row && row.is("()")) {
            return Optional.empty();
        }
        Term value = terms.bind(own);
        var equated = new Conditions(operators)
                .equate(
                        rows,
                        values,
                        List.of(),
                        List.of(value, Term.of(values.outputs().get(0))));
        if (equated.equalities().isEmpty()
                || equated.left().hasVolatilePart()
                || Stream.of(rows, values).anyMatch(operators::readsLargeComparedInput)) {
            return Optional.empty();
        }
        Operator.Equality pair = equated.equalities().get(0);
        // Both tests must see the same values, so these are grouped, which gives them a table.
        Operator distinct =
                operators.hasRowsToFollow(values) ? Grouping.by(binder, values, values.outputs(), where) : values;
        Term missing = Term.format(
                "not exists (select 1 from %s as s where %s = %s)",
                Term.of(Term.Placeholder.ROWS), Term.of(pair.right()), Term.of(pair.left()));
        Location location = binder.locationOf(where.span().start());
        Operator unmatched =
                new Operator.Apply(equated.left(), distinct, missing, Optional.empty(), List.of(pair), true, location);
        Operator counted = operators.renamed(distinct, List.of());
        List<Measure> counts = Stream.of(
                        Term.of("count(*)"),
                        Term.format("count(%s)", Term.of(counted.outputs().get(0))))
                .map(call -> new Measure(operators.slot(SqlType.BIGINT, ""), Measure.Kind.COUNT, call))
                .toList();
        Term all = Term.of(counts.get(0).slot());
        var none = new Operator.Output(operators.slot(SqlType.BOOLEAN, ""), Term.format("%s = 0", all));
        var noNull = new Operator.Output(
                operators.slot(SqlType.BOOLEAN, ""),
                Term.format("%s = %s", all, Term.of(counts.get(1).slot())));
        Term decided = Term.format(
                "%s or (%s and %s is not null)", Term.of(none.slot()), Term.of(noNull.slot()), Term.of(pair.left()));
        return Optional.of(new Operator.Join(
                From.Kind.INNER,
                unmatched,
                new Operator.Project(Grouping.of(binder, counted, List.of(), counts, where), List.of(none, noNull)),
                List.of(decided),
                List.of(),
                location));
    }

    private Operator apply(
            Operator rows, Bound bound, Term term, Optional<Slot> result, List<List<Term>> equalities, Syntax where) {
        var equated = new Conditions.Equated(rows, bound.rows(), List.of());
        for (List<Term> sides : equalities) {
            equated = new Conditions(binder.operators())
                    .equate(equated.left(), equated.right(), equated.equalities(), sides);
        }
        return new Operator.Apply(
                equated.left(),
                equated.right(),
                term,
                result,
                equated.equalities(),
                bound.repeatable(),
                binder.locationOf(where.span().start()));
    }

    private Bound bind(Expr.Subquery nested) {
        if (binder.sql().text().regionMatches(true, nested.span().start(), "array", 0, "array".length())) {
            throw new NotUnderstood(nested, "an array of a subquery");
        }
        Operator rows;
        try {
            rows = binder.operators().renamed(binder.forSubquery().block(nested.query()), List.of());
        } catch (NotUnderstood perhapsCorrelated) {
            Optional<Block.Ordered> ordered =
                    nested.query() instanceof Block.Ordered clauses ? Optional.of(clauses) : Optional.empty();
            if (!(ordered.map(Block.Ordered::body).orElse(nested.query()) instanceof Block.Select select)
                    || !isSimple(select)) {
                throw new NotUnderstood(
                        nested,
                        "a subquery that groups or combines rows, and within it " + perhapsCorrelated.getMessage(),
                        "compute it for all keys in a CTE, and join to that");
            }
            return correlated(nested, select, ordered);
        }
        if (nested.role() == Expr.Role.SET
                && isWorthGrouping(rows)
                && rows.outputs().stream().allMatch(binder.operators()::isKey)) {
            rows = Grouping.distinct(binder, rows, nested);
        }
        return new Bound(
                rows,
                text(nested, rows.outputs().stream().map(Term::of).toList(), List.of(), Term.of("")),
                List.of(),
                true,
                false);
    }

    /** Once a large input is grouped by what a subquery asks of it, a change need not read all the rows of its key. */
    private boolean isWorthGrouping(Operator rows) {
        return binder.operators().hasManyRows(rows) && !binder.operators().readsLargeComparedInput(rows);
    }

    private static boolean isSimple(Block.Select select) {
        return select.from().isPresent()
                && select.groupBy().isEmpty()
                && select.having().isEmpty()
                && select.qualify().isEmpty()
                && !select.distinct();
    }

    private Bound correlated(Expr.Subquery nested, Block.Select select, Optional<Block.Ordered> ordered) {
        List<Expr> where = SelectBinder.conjuncts(select.where());
        FromBinder.Bound from =
                new FromBinder(binder.forSubquery()).bind(select.from().orElseThrow(), where);
        TermBinder inner = terms.forSubquery(from.scope(), select.items());
        Operator rows = from.rows();
        List<Expr> ties = new ArrayList<>();
        for (Expr each : where) {
            Conditions.Condition condition = inner.condition(each);
            if (Conditions.isOver(rows, condition.term())) {
                rows = new Conditions(binder.operators()).filter(rows, condition);
            } else {
                ties.add(each);
            }
        }
        List<Expr> values = select.items().stream().map(Block.Item::value).toList();
        List<Expr.Call> calls = values.stream()
                .flatMap(Expr::within)
                .filter(Grouping::isAggregate)
                .map(Expr.Call.class::cast)
                .toList();
        for (Expr.Call call : calls) {
            if (!Conditions.isOver(rows, inner.call(call))) {
                throw new NotUnderstood(call, "an aggregate of an outer column");
            }
        }
        boolean asksOnlyForRows = nested.role() == Expr.Role.EXISTENCE && calls.isEmpty();
        List<Conditions.Condition> conditions =
                ties.stream().map(inner::condition).toList();
        List<OperatorFactory.Named> keys = keysOf(rows, conditions);
        boolean repeatable = calls.stream().allMatch(Grouping::mayAddUp);
        if (repeatable
                && ordered.isEmpty()
                && (asksOnlyForRows || !calls.isEmpty())
                && !keys.isEmpty()
                && isWorthGrouping(rows)
                && calls.stream().noneMatch(binder::mayFailOnSomeRows)) {
            rows = new Grouping(binder, inner, nested).add(rows, keys, calls);
            calls.forEach(call -> inner.define(call, ofTheOneGroup(call, inner.bind(call))));
            conditions = ties.stream()
                    .map(tie -> new Conditions.Condition(
                            inner.bind(tie),
                            tie.bare().operands().stream().map(inner::bind).toList()))
                    .toList();
        } else {
            calls.forEach(call -> inner.define(call, inner.call(call)));
            repeatable &= calls.stream()
                    .flatMap(call -> inner.call(call).slots().stream())
                    .noneMatch(slot -> slot.type() instanceof SqlType.Floating);
        }
        List<Term> items = asksOnlyForRows
                ? List.of(Term.of("1"))
                : values.stream().map(inner::bind).toList();
        Term ending =
                ordered.map(clauses -> ending(clauses, select, inner, items)).orElse(Term.of(""));
        return new Bound(
                rows,
                text(
                        nested,
                        items,
                        conditions.stream().map(Conditions.Condition::term).toList(),
                        ending),
                conditions.stream().map(Conditions.Condition::sides).toList(),
                repeatable,
                true);
    }

    /** Binds ORDER BY and LIMIT. Ties are broken by what the subquery gives, so that the same rows always give the same. */
    private Term ending(Block.Ordered ordered, Block.Select select, TermBinder inner, List<Term> items) {
        boolean plainColumns =
                select.items().stream().allMatch(item -> item.alias().isEmpty() && item.value() instanceof Expr.Name);
        boolean mayMeanOutput = ordered.keys().stream()
                .map(key -> key.value().bare())
                .anyMatch(value -> value instanceof Expr.Literal
                        || (!plainColumns
                                && value instanceof Expr.Name name
                                && name.path().size() == 1));
        List<SqlType> types =
                select.items().stream().flatMap(item -> item.value().within()).anyMatch(Grouping::isAggregate)
                        ? List.of()
                        : binder.operators().typesOf(items);
        if (mayMeanOutput || types.size() != 1 || types.get(0) instanceof SqlType.Other) {
            throw new NotUnderstood(
                    ordered,
                    "a subquery with this ORDER BY",
                    "number its rows with row_number() in a CTE, and join to that");
        }
        return Term.format(
                "order by %s %s",
                Term.join(
                        ", ",
                        Stream.concat(ordered.keys().stream().map(inner::bind), Stream.of(Term.of("1")))
                                .toList()),
                ordered.limit().map(inner::bind).orElse(Term.of("")));
    }

    /** Returns the values of these rows that the conditions equate with outer ones, or none unless each condition does just that. */
    private List<OperatorFactory.Named> keysOf(Operator rows, List<Conditions.Condition> conditions) {
        List<OperatorFactory.Named> keys = new ArrayList<>();
        for (Conditions.Condition condition : conditions) {
            List<Slot> own = condition.term().slots().stream()
                    .filter(rows.outputs()::contains)
                    .toList();
            List<Slot> sides = condition.sides().stream()
                    .flatMap(side -> side.asSlot().stream())
                    .toList();
            if (own.size() != 1 || sides.size() != 2 || !binder.operators().areComparable(sides.get(0), sides.get(1))) {
                return List.of();
            }
            keys.add(OperatorFactory.Named.of(own.get(0)));
        }
        return keys;
    }

    /** Wraps the value in an aggregate, so that the subquery still gives a row where no group fits. */
    private Term ofTheOneGroup(Expr.Call call, Term value) {
        SqlType type = binder.operators().typesOf(List.of(value)).get(0);
        Term found = Term.format(Measure.Kind.MAX.function(type) + "(%s)", value);
        return call.name().equals("count") ? Term.format("coalesce(%s, 0)", found) : found;
    }

    private static Term text(Expr.Subquery nested, List<Term> items, List<Term> conditions, Term ending) {
        return Term.format(
                (nested.role() == Expr.Role.EXISTENCE ? "exists " : "") + "(select %s from %s as s%s %s)",
                Term.join(", ", items),
                Term.of(Term.Placeholder.ROWS),
                conditions.isEmpty() ? Term.of("") : Term.format(" where (%s)", Term.join(") and (", conditions)),
                ending);
    }
}
