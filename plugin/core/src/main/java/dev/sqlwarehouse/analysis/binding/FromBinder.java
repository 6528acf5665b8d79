package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.From;
import dev.sqlwarehouse.analysis.tree.FromScope;
import dev.sqlwarehouse.analysis.tree.Span;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds a FROM clause. */
record FromBinder(Binder binder) {
    /** Holds rows, and the names of their columns. */
    record Bound(Operator rows, NameScope scope) {}

    /** The conditions of WHERE decide in which order the items between commas are joined, so that few are crossed. */
    Bound bind(From from, List<Expr> where) {
        List<Operator> waiting = new ArrayList<>();
        NameScope scope = listed(from, waiting);
        List<List<Slot>> links = where.stream()
                .filter(condition -> condition.bare() instanceof Expr.Operation equality && equality.is("="))
                .map(condition -> condition
                        .within()
                        .flatMap(part -> part instanceof Expr.Name name ? scope.resolve(name).stream() : Stream.empty())
                        .toList())
                .toList();

        Operator all = waiting.remove(0);
        while (!waiting.isEmpty()) {
            List<Slot> joined = all.outputs();
            int next = IntStream.range(0, waiting.size())
                    .filter(index -> links.stream()
                            .anyMatch(link -> !Collections.disjoint(link, joined)
                                    && !Collections.disjoint(
                                            link, waiting.get(index).outputs())))
                    .findFirst()
                    .orElse(0);
            all = new Operator.Join(
                    From.Kind.INNER,
                    all,
                    waiting.remove(next),
                    List.of(),
                    List.of(),
                    binder.locationOf(from.span().start()));
        }
        return new Bound(all, scope);
    }

    /** Binds the items between commas into {@code rows}. A function that makes rows joins the one item that it reads. */
    private NameScope listed(From from, List<Operator> rows) {
        if (!(from instanceof From.Join join) || join.kind() != From.Kind.COMMA) {
            return added(item(from), rows);
        }
        NameScope before = listed(join.left(), rows);
        if (!(join.right() instanceof From.Generated function)) {
            return before.beside(added(item(join.right()), rows));
        }
        Bound made = new RowFunctions(binder).inFrom(rows.get(0), before, function, false);
        var expand = (Operator.Expand) made.rows();
        int read = IntStream.range(0, rows.size())
                .filter(index -> Conditions.isOver(rows.get(index), expand.call()))
                .findFirst()
                .orElseThrow(() -> new NotUnderstood(
                        function, "a function that makes rows of two tables", "join them with JOIN before it"));
        rows.set(read, new Operator.Expand(rows.get(read), expand.call(), expand.made(), false));
        return before.beside(made.scope());
    }

    private static NameScope added(Bound item, List<Operator> rows) {
        rows.add(item.rows());
        return item.scope();
    }

    private Bound expanded(Bound left, From.Join join, From.Generated function) {
        boolean always = join.on()
                .map(on -> on.bare().span().in(binder.sql().text()).equalsIgnoreCase("true"))
                .orElse(true);
        if (join.natural()
                || !join.using().isEmpty()
                || !(join.kind() == From.Kind.INNER || (join.kind() == From.Kind.LEFT && always))) {
            throw new NotUnderstood(function, "such a join to a function that gives rows");
        }
        Bound made =
                new RowFunctions(binder).inFrom(left.rows(), left.scope(), function, join.kind() == From.Kind.LEFT);
        NameScope scope = left.scope().beside(made.scope());
        return new Bound(
                always
                        ? made.rows()
                        : new Operator.Filter(
                                made.rows(),
                                new TermBinder(binder, scope, List.of())
                                        .bind(join.on().orElseThrow())),
                scope);
    }

    private Bound item(From from) {
        if (from instanceof From.Join join) {
            return join(join);
        }
        if (from instanceof From.Table table) {
            return named(rowsOf(table), table.alias(), table.name());
        }
        if (from instanceof From.Derived derived && !derived.lateral()) {
            Operator rows = binder.table(derived.query(), derived.alias().columns());
            return new Bound(
                    rows,
                    NameScope.of(
                            binder.names(),
                            derived.alias().name().map(binder.names()::of).stream()
                                    .toList(),
                            rows.outputs()));
        }
        throw new NotUnderstood(
                from, from instanceof From.Derived ? "a lateral subquery" : "a function that gives rows");
    }

    private Operator rowsOf(From.Table table) {
        Operator cte = table.name().size() == 1
                ? binder.ctes().get(binder.names().of(table.name().get(0)))
                : null;
        return cte != null
                ? cte
                : binder.operators()
                        .environment()
                        .inputNamed(table.relation())
                        .map(binder.operators()::input)
                        .orElseThrow(() -> new NotUnderstood(table, "a table that is no input"));
    }

    private Bound named(Operator rows, From.Alias alias, List<Token> ownName) {
        Operator renamed = binder.operators().renamed(rows, Binder.labels(alias.columns()));
        if (!alias.columns().isEmpty()
                && renamed.outputs().stream()
                                .map(slot -> binder.names().of(slot.label()))
                                .distinct()
                                .count()
                        < renamed.outputs().size()) {
            throw new NotUnderstood(
                    new Expr.Literal(
                            new Span(
                                    alias.columns().get(0).start(),
                                    alias.columns().get(0).end()),
                            alias.columns().get(0)),
                    "an alias that gives two columns one name");
        }
        List<String> name = alias.name().map(List::of).orElse(ownName).stream()
                .map(binder.names()::of)
                .toList();
        return new Bound(renamed, NameScope.of(binder.names(), name, renamed.outputs()));
    }

    private Bound join(From.Join join) {
        Bound left = item(join.left());
        if (join.right() instanceof From.Generated function) {
            return expanded(left, join, function);
        }
        Bound right = item(join.right());
        boolean swapped = join.kind() == From.Kind.RIGHT;
        var result = new Operator.Join(
                swapped ? From.Kind.LEFT : join.kind(),
                (swapped ? right : left).rows(),
                (swapped ? left : right).rows(),
                List.of(),
                List.of(),
                binder.locationOf(join.keyword().start()));
        var conditions = new Conditions(binder.operators());
        NameScope scope = left.scope().beside(right.scope());
        if (join.on().isPresent()) {
            var terms = new TermBinder(binder, scope, List.of());
            for (Expr condition : join.on().get().conjuncts()) {
                result = conditions.addTo(result, terms.condition(condition));
            }
            return new Bound(result, scope);
        }
        if (join.natural() && scope.from().hasUnnamedColumns()) {
            throw new NotUnderstood(join, "a natural join of unnamed columns");
        }
        List<String> shared = join.natural()
                ? left.scope().visible().stream()
                        .map(Slot::label)
                        .filter(name ->
                                right.scope().column(List.of(), name, join).isPresent())
                        .toList()
                : Binder.labels(join.using());
        FromScope<Slot> joined = scope.from();
        List<Operator.Output> merged = new ArrayList<>();
        for (String name : shared) {
            Slot one = columnOf(left, name, join);
            Slot other = columnOf(right, name, join);
            if (!binder.operators().areComparable(one, other)) {
                throw new NotUnderstood(join, "a join that converts its column " + name);
            }
            result = conditions.addTo(result, Conditions.equal(Term.of(one), Term.of(other)));
            Slot both = swapped ? other : one;
            if (join.kind() == From.Kind.FULL) {
                merged.addAll(binder.operators()
                        .outputs(List.of(new OperatorFactory.Named(
                                one.label(), Term.format("coalesce(%s, %s)", Term.of(one), Term.of(other))))));
                both = merged.get(merged.size() - 1).slot();
            }
            boolean first = binder.operators().environment().dialect().putsJoinedColumnsFirst();
            joined = joined.joining(
                    one, other, both, first ? OptionalInt.of(shared.indexOf(name)) : OptionalInt.empty());
        }
        return new Bound(binder.operators().extend(result, merged), new NameScope(joined));
    }

    private Slot columnOf(Bound side, String name, From.Join join) {
        return side.scope()
                .column(List.of(), name, join)
                .orElseThrow(() -> new NotUnderstood(join, "a join on an unnamed column"));
    }
}
