package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gives each subquery in the expressions of one SELECT a step of its own. */
record Subqueries(Binder binder, TermBinder terms) {
    private static final Set<String> REPEATABLE = Set.of("count", "sum", "avg", "min", "max", "bool_and", "bool_or");

    /** The rows that a subquery reads, its text over them, and what each of its equalities compares. */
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
                    .slot(binder.operators().typesOf(List.of(bound.query())).get(0), "");
            all = probe(all, bound, bound.query(), Optional.of(result), bound.equalities(), nested);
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
        return probe(rows, bound, whole, Optional.empty(), equalities, nested);
    }

    private Operator probe(
            Operator rows, Bound bound, Term term, Optional<Slot> result, List<List<Term>> equalities, Syntax where) {
        var equated = new Conditions.Equated(rows, bound.rows(), List.of());
        for (List<Term> sides : equalities) {
            equated = new Conditions(binder.operators())
                    .equate(equated.left(), equated.right(), equated.equalities(), sides);
        }
        return new Operator.Probe(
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
            if (!(nested.query() instanceof Block.Select select) || !isSimple(select)) {
                throw perhapsCorrelated;
            }
            return correlated(nested, select);
        }
        return new Bound(
                rows, text(nested, rows.outputs().stream().map(Term::of).toList(), List.of()), List.of(), true, false);
    }

    private static boolean isSimple(Block.Select select) {
        return select.from().isPresent()
                && select.groupBy().isEmpty()
                && select.having().isEmpty()
                && select.qualify().isEmpty()
                && !select.distinct();
    }

    private Bound correlated(Expr.Subquery nested, Block.Select select) {
        List<Expr> where = SelectBinder.conjuncts(select.where());
        FromBinder.Bound from =
                new FromBinder(binder.forSubquery()).bind(select.from().orElseThrow(), where);
        TermBinder inner = terms.forSubquery(from.scope());
        Operator rows = from.rows();
        List<Conditions.Condition> kept = new ArrayList<>();
        for (Expr each : where) {
            Conditions.Condition condition = inner.condition(each);
            if (Conditions.isOver(rows, condition.term())) {
                rows = new Conditions(binder.operators()).filter(rows, condition);
            } else {
                kept.add(condition);
            }
        }
        List<Expr> values = select.items().stream().map(Block.Item::value).toList();
        boolean repeatable = true;
        for (Expr part : values.stream()
                .flatMap(Expr::within)
                .filter(Grouping::isAggregate)
                .toList()) {
            Term call = inner.call((Expr.Call) part);
            if (!Conditions.isOver(rows, call)) {
                throw new NotUnderstood(part, "an aggregate of an outer column");
            }
            repeatable &= REPEATABLE.contains(((Expr.Call) part).name())
                    && call.slots().stream().noneMatch(slot -> slot.type() instanceof SqlType.Floating);
            inner.define(part, call);
        }
        List<Term> items = values.stream()
                .map(value -> value instanceof Expr.Star && nested.role() == Expr.Role.EXISTENCE
                        ? Term.of("1")
                        : inner.bind(value))
                .toList();
        return new Bound(
                rows,
                text(
                        nested,
                        items,
                        kept.stream().map(Conditions.Condition::term).toList()),
                kept.stream().map(Conditions.Condition::sides).toList(),
                repeatable,
                true);
    }

    private static Term text(Expr.Subquery nested, List<Term> items, List<Term> conditions) {
        return Term.format(
                (nested.role() == Expr.Role.EXISTENCE ? "exists " : "") + "(select %s from %s as s%s)",
                Term.join(", ", items),
                Term.of(Term.Gap.ROWS),
                conditions.isEmpty() ? Term.of("") : Term.format(" where (%s)", Term.join(") and (", conditions)));
    }
}
