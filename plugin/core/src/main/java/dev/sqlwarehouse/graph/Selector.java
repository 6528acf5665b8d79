package dev.sqlwarehouse.graph;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Evaluates dbt's selection syntax. */
public final class Selector {
    private static final Pattern TERM = Pattern.compile("(@)?(?:(\\d{0,9})\\+)?(?:([\\w.]+):)?(.+?)(?:\\+(\\d{0,9}))?");
    private static final int ANY_DEPTH = Integer.MAX_VALUE;

    private final Dag dag;
    private final Predicate<String> isTest;
    private final Map<String, SelectorMethod> methods;
    private final Indirect indirect;
    private final Optional<Consumer<Problem>> unmatched;

    /** Says which tests come with the nodes that they read. */
    public enum Indirect {
        /** A test comes with any of them. */
        EAGER,
        /** It comes if they are all picked, or are sources or ancestors of those that are. */
        BUILDABLE,
        /** It comes if they are all picked. */
        CAUTIOUS,
        EMPTY
    }

    /** Says that a value names no node. */
    static final class Unmatched extends WarehouseException {
        private static final long serialVersionUID = 1L;

        Unmatched(String cause, String fix) {
            super(cause, fix);
        }
    }

    /** The methods must include {@code fqn}, {@code path} and {@code file}, which bare values stand for. */
    public Selector(Dag dag, Predicate<String> isTest, Map<String, SelectorMethod> methods) {
        this(dag, isTest, methods, Indirect.EAGER, Optional.empty());
    }

    private Selector(
            Dag dag,
            Predicate<String> isTest,
            Map<String, SelectorMethod> methods,
            Indirect indirect,
            Optional<Consumer<Problem>> unmatched) {
        this.dag = dag;
        this.isTest = isTest;
        this.methods = methods;
        this.indirect = indirect;
        this.unmatched = unmatched;
    }

    public Selector taking(Indirect tests) {
        return new Selector(dag, isTest, methods, tests, unmatched);
    }

    /** Returns a selector to which a value that names no node is no error. It tells the listener instead. */
    public Selector tolerating(Consumer<Problem> listener) {
        return new Selector(dag, isTest, methods, indirect, Optional.of(listener));
    }

    /** A blank {@code select} means every node. */
    public Set<String> select(String select, String exclude) {
        return select(select, this, exclude);
    }

    /** {@code excluder} evaluates what is left out. */
    public Set<String> select(String select, Selector excluder, String exclude) {
        var problems = new Problems();
        Selection selected = select.isBlank() ? new Selection(dag.ids(), Set.of()) : evaluate(select, problems);
        Selection left = selected.without(excluder.evaluate(exclude, problems));
        problems.throwIfAny();
        return left.taken();
    }

    public Selection evaluate(String expression) {
        var problems = new Problems();
        Selection selection = evaluate(expression, problems);
        problems.throwIfAny();
        return selection;
    }

    private Selection evaluate(String expression, Problems problems) {
        return union(Stream.of(expression.strip().split("\\s+", -1))
                .filter(group -> !group.isEmpty())
                .flatMap(group -> problems.attempt(() -> intersection(group)).stream())
                .toList());
    }

    public Selection union(List<Selection> parts) {
        Set<String> taken = new HashSet<>();
        Set<String> all = new HashSet<>();
        parts.forEach(part -> {
            taken.addAll(part.taken());
            all.addAll(part.all());
        });
        return settled(taken, all);
    }

    public Selection intersection(List<Selection> parts) {
        Set<String> taken =
                new HashSet<>(parts.isEmpty() ? Set.of() : parts.get(0).taken());
        Set<String> all = parts.isEmpty() ? Set.of() : parts.get(0).all();
        parts.forEach(part -> {
            taken.retainAll(part.taken());
            all.retainAll(part.all());
        });
        return settled(taken, all);
    }

    /** Takes those of the candidates whose inputs are now all there. */
    private Selection settled(Set<String> taken, Set<String> candidates) {
        Set<String> pending = new HashSet<>(candidates);
        pending.removeAll(taken);
        Set<String> there =
                indirect == Indirect.BUILDABLE && !pending.isEmpty() ? dag.withAncestors(taken, ANY_DEPTH) : taken;
        Set<String> ready = pending.stream()
                .filter(test -> indirect != Indirect.EAGER
                        && dag.parentsOf(test).stream()
                                .allMatch(input -> there.contains(input)
                                        || (indirect == Indirect.BUILDABLE && input.startsWith("source."))))
                .collect(toSet());
        taken.addAll(ready);
        pending.removeAll(ready);
        return new Selection(taken, pending);
    }

    private Selection intersection(String group) {
        List<String> terms = List.of(group.split(",", -1));
        Selection common =
                intersection(terms.stream().map(term -> term(term, group)).toList());
        if (common.taken().isEmpty() && terms.size() > 1 && !group.contains(":") && unmatched.isEmpty()) {
            throw new WarehouseException(
                    "the selector '" + group + "' matches nothing, because a comma means 'both at once'",
                    "for a list use spaces: -Dselect=\"" + group.replace(',', ' ') + "\"");
        }
        return common;
    }

    private Set<String> pick(SelectorMethod method, String value) {
        try {
            return method.pick(value);
        } catch (Unmatched nothing) {
            unmatched.orElseThrow(() -> nothing).accept(nothing.problems().get(0));
            return Set.of();
        }
    }

    private Selection term(String text, String group) {
        Matcher term = TERM.matcher(text);
        if (!term.matches()) {
            throw new WarehouseException(
                    "the selector '" + group + "' has an empty part", "put no space before or after a comma");
        }
        String value = term.group(4);
        SelectorMethod method = method(term.group(3), value);
        Set<String> core = pick(method, value);
        Dag around = method.graphAround(value, dag);
        Set<String> picked = new HashSet<>(core);
        if (term.group(1) != null) {
            picked.addAll(dag.withAncestors(dag.withDescendants(core, ANY_DEPTH), ANY_DEPTH));
        }
        picked.addAll(around.withAncestors(core, depth(term.group(2))));
        picked.addAll(around.withDescendants(core, depth(term.group(5))));
        Set<String> tests = indirect == Indirect.EMPTY
                ? Set.of()
                : dag.withDescendants(picked, 1).stream().filter(isTest).collect(toSet());
        if (indirect == Indirect.EAGER) {
            picked.addAll(tests);
        }
        return settled(picked, tests);
    }

    private SelectorMethod method(@Nullable String written, String value) {
        String implied = value.contains("/") || value.contains("\\")
                ? "path"
                : value.endsWith(".sql") || value.endsWith(".sql.ftl") || value.endsWith(".csv") ? "file" : "fqn";
        String name = requireNonNullElse(written, implied);
        SelectorMethod method = methods.get(name);
        if (method == null) {
            throw new WarehouseException(
                    "'" + name + ":' is not a selector method",
                    Spelling.suggest(name, methods.keySet(), "use tag:, path:, source: or config.materialized:"));
        }
        return method;
    }

    private static int depth(@Nullable String digits) {
        return digits == null ? 0 : digits.isEmpty() ? ANY_DEPTH : Integer.parseInt(digits);
    }
}
