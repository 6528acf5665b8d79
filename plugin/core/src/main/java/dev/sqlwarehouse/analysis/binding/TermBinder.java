package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Clock;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.algebra.Term;
import dev.sqlwarehouse.analysis.tree.Block;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.KnownFunctions;
import dev.sqlwarehouse.analysis.tree.Span;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Binds the expressions of one SELECT. Aggregates, windows and subqueries must first have been given their own operators. */
final class TermBinder {
    private final Binder binder;
    private final NameScope scope;
    private final List<Block.Item> items;
    private final Map<Span, Term> computed = new HashMap<>();
    private final Set<Span> openAliases = new HashSet<>();
    private Optional<TermBinder> outer = Optional.empty();
    /** Once the rows are grouped, this has the slot of each key by the normal form of its term. */
    private Optional<Map<String, Slot>> groupKeys = Optional.empty();

    TermBinder(Binder binder, NameScope scope, List<Block.Item> items) {
        this.binder = binder;
        this.scope = scope;
        this.items = items;
    }

    TermBinder forSubquery(NameScope inner, List<Block.Item> innerItems) {
        var nested = new TermBinder(binder.forSubquery(), inner, innerItems);
        nested.outer = Optional.of(this);
        return nested;
    }

    void define(Expr expression, Term value) {
        computed.put(expression.span(), value);
    }

    void undefine(Expr expression) {
        computed.remove(expression.span());
    }

    boolean isDefined(Expr expression) {
        return computed.containsKey(expression.span());
    }

    void groupBy(Map<String, Slot> keys) {
        groupKeys = Optional.of(keys);
    }

    Term bind(Expr expression) {
        return marked(value(expression), expression.span());
    }

    /** Notes in a term what it depends on beside its slots. */
    Term marked(Term plain, Span span) {
        var term = new Term(Stream.concat(
                        plain.pieces().stream(),
                        Clock.in(plain.sql(), binder.operators().environment().clocks()).stream())
                .toList());
        return Dependencies.volatileWord(binder.sql(), span, binder.operators().environment())
                .map(obstacle -> Term.format("%s%s", term, Term.of(new Term.Volatile(obstacle))))
                .orElse(term);
    }

    Conditions.Condition condition(Expr expression) {
        Term term = bind(expression);
        return new Conditions.Condition(
                term,
                expression.bare() instanceof Expr.Operation equality
                                && equality.is("=")
                                && term.volatility().isEmpty()
                                && groupKeys.isEmpty()
                                && equality.within()
                                        .noneMatch(part -> part instanceof Expr.Operation row
                                                && row.is("()")
                                                && row.operands().size() > 1)
                        ? equality.operands().stream().map(this::bind).toList()
                        : List.of());
    }

    /** Returns a column that a star stands for. */
    Term column(Slot slot, Syntax where) {
        return groupKeys.isEmpty()
                ? Term.of(slot)
                : asKey(Term.of(slot))
                        .orElseThrow(() -> new NotUnderstood(where, "a column that is not in its GROUP BY"));
    }

    /** Binds an aggregate or a window function, without its OVER. */
    Term call(Expr.Call call) {
        if (!KnownFunctions.isAggregate(call.name())
                || binder.operators().environment().isUsersFunction(call.name())) {
            throw new NotUnderstood(call, "the function " + call.name());
        }
        List<Expr> operands = new ArrayList<>(call.operands());
        call.over().ifPresent(operands::remove);
        if (call.countsRows()) {
            operands.removeAll(call.arguments());
        }
        return marked(spliced(call.plain(), operands), call.plain());
    }

    /** Returns the user's text, with these pieces of it bound. */
    Term spliced(Span span, List<? extends Expr> operands) {
        String sql = binder.sql().text();
        List<Term> pieces = new ArrayList<>();
        int copied = span.start();
        for (Expr operand : operands) {
            pieces.add(Term.of(sql.substring(copied, operand.span().start())));
            Term value = value(operand);
            // Without its parentheses, a column before a field's name would be taken for a table.
            pieces.add(
                    value.asSlot().isPresent()
                                    && sql.startsWith(".", operand.span().end())
                            ? Term.format("(%s)", value)
                            : value);
            copied = operand.span().end();
        }
        pieces.add(Term.of(sql.substring(copied, span.end())));
        return Term.join("", pieces);
    }

    private Term value(Expr expression) {
        Term known = computed.get(expression.span());
        if (known != null) {
            return known;
        }
        Optional<Term> key = groupKeys.isEmpty() || expression instanceof Expr.Literal
                ? Optional.empty()
                : beforeGrouping(expression).flatMap(this::asKey);
        if (key.isPresent()) {
            return key.get();
        }
        if (expression instanceof Expr.Name name) {
            return name(name);
        }
        // Engines differ on whether a word such as current_date then means the column.
        if (expression instanceof Expr.Literal word
                && word.first().isName()
                && word.first().end() == word.span().end()
                && scope.resolve(new Expr.Name(word.span(), List.of(word.first())))
                        .isPresent()
                && !word.first().text().matches("\\d.*")) {
            throw new NotUnderstood(word, "a column named like a keyword");
        }
        boolean plain = expression instanceof Expr.Call call
                ? call.over().isEmpty()
                        && (KnownFunctions.isScalar(call.name())
                                || (!KnownFunctions.isKnown(call.name())
                                        && binder.operators().environment().isPureFunction(call.name())))
                        && !binder.operators().environment().isUsersFunction(call.name())
                : expression instanceof Expr.Literal
                        || expression instanceof Expr.Operation
                        || expression instanceof Expr.SortKey;
        // Its columns get other names here.
        boolean takesNames = expression instanceof Expr.Call call
                && KnownFunctions.takesNames(call.name())
                && call.arguments().stream().anyMatch(argument -> argument.bare() instanceof Expr.Name);
        if (!plain || takesNames) {
            throw new NotUnderstood(expression, describe(expression));
        }
        Optional<Term> column =
                expression.bare() instanceof Expr.Name name ? Optional.of(value(name)) : Optional.empty();
        return column.orElseGet(() -> spliced(expression.span(), expression.operands()));
    }

    private static String describe(Expr expression) {
        if (expression instanceof Expr.Call call) {
            return "the function " + call.name();
        }
        return expression instanceof Expr.Subquery
                ? "a subquery in that place"
                : expression instanceof Expr.Lambda ? "a lambda" : "a star in that place";
    }

    private Optional<Term> beforeGrouping(Expr expression) {
        Optional<Map<String, Slot>> keys = groupKeys;
        groupKeys = Optional.empty();
        try {
            return Optional.of(value(expression));
        } catch (NotUnderstood noKey) {
            return Optional.empty();
        } finally {
            groupKeys = keys;
        }
    }

    /** Returns the slot that a key has once the rows are grouped. */
    Slot keyOf(Term key, Syntax where) {
        return asKey(key)
                .flatMap(Term::asSlot)
                .orElseThrow(() -> new NotUnderstood(where, "a column that is not in its GROUP BY"));
    }

    private Optional<Term> asKey(Term term) {
        return groupKeys.map(keys -> keys.get(term.normal())).map(Term::of);
    }

    private Term name(Expr.Name name) {
        if (name.path().size() == 1
                && name.last().kind() == Token.Kind.WORD
                && binder.operators()
                        .environment()
                        .dialect()
                        .isSessionValue(name.last().name())) {
            throw new NotUnderstood(name, "the keyword " + name.last().text());
        }
        Optional<Slot> column = scope.resolve(name);
        if (column.isPresent()) {
            return column(column.get(), name);
        }
        Optional<Expr> aliased = aliased(name);
        // Engines differ on whether it then means the alias or an outer column.
        if (aliased.isPresent() && binder.isEnclosed()) {
            throw new NotUnderstood(
                    name, "the name " + name.last().text() + " in a subquery that also has it as an alias");
        }
        if (aliased.isPresent()
                && scope.passesOn(name)
                && openAliases.add(aliased.get().span())) {
            try {
                Term value = bind(aliased.get());
                if (value.volatility().isEmpty()) {
                    return value.asSlot().isPresent() ? value : Term.format("(%s)", value);
                }
            } finally {
                openAliases.remove(aliased.get().span());
            }
        }
        if (outer.isEmpty() || !scope.passesOn(name)) {
            throw new NotUnderstood(
                    name, "the name " + name.span().in(binder.sql().text()) + ", which is no plain column");
        }
        return outer.get().value(name);
    }

    /** Returns the entry of the select list that has this name as its alias. */
    Optional<Expr> aliased(Expr.Name name) {
        List<Expr> fitting = items.stream()
                .filter(item -> name.path().size() == 1
                        && item.alias()
                                .filter(alias -> binder.names()
                                        .of(alias)
                                        .equals(binder.names().of(name.last())))
                                .isPresent())
                .map(Block.Item::value)
                .toList();
        if (fitting.size() > 1) {
            throw new NotUnderstood(name, "two columns named " + name.last().text());
        }
        return fitting.stream().findFirst();
    }

    /** Engines differ on which a name means after the select list, where it is both an input's column and an alias. */
    void refuseAmbiguousAliases(Expr expression) {
        if (expression instanceof Expr.Name name) {
            Optional<Slot> column = scope.resolve(name);
            Optional<Expr> aliased = aliased(name);
            if (column.isPresent()
                    && aliased.isPresent()
                    && !(aliased.get().bare() instanceof Expr.Name same
                            && scope.resolve(same).equals(column))) {
                throw new NotUnderstood(name, "the name " + name.last().text() + " for both a column and an alias");
            }
        } else if (!Grouping.isAggregate(expression)) {
            expression.operands().forEach(this::refuseAmbiguousAliases);
        }
    }
}
