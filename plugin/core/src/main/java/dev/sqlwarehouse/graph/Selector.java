package dev.sqlwarehouse.graph;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Evaluates dbt's selection syntax. A test is picked with any node that it reads. */
public final class Selector {
    private static final Pattern TERM = Pattern.compile("(@)?(?:(\\d{0,9})\\+)?(?:([\\w.]+):)?(.+?)(?:\\+(\\d{0,9}))?");
    private static final int ANY_DEPTH = Integer.MAX_VALUE;

    private final Dag dag;
    private final Predicate<String> isTest;
    private final Map<String, SelectorMethod> methods;

    /** The methods must include {@code fqn}, {@code path} and {@code file}, which bare values stand for. */
    public Selector(Dag dag, Predicate<String> isTest, Map<String, SelectorMethod> methods) {
        this.dag = dag;
        this.isTest = isTest;
        this.methods = methods;
    }

    /** A blank {@code select} means every node. */
    public Set<String> select(String select, String exclude) {
        var problems = new Problems();
        Set<String> selected = select.isBlank() ? new HashSet<>(dag.ids()) : union(select, problems);
        selected.removeAll(union(exclude, problems));
        problems.throwIfAny();
        return selected;
    }

    private Set<String> union(String expression, Problems problems) {
        Set<String> all = new HashSet<>();
        for (String group : expression.strip().split("\\s+", -1)) {
            if (!group.isEmpty()) {
                problems.attempt(() -> intersection(group)).ifPresent(all::addAll);
            }
        }
        return all;
    }

    private Set<String> intersection(String group) {
        List<String> terms = List.of(group.split(",", -1));
        Set<String> common = term(terms.get(0), group);
        terms.stream().skip(1).forEach(term -> common.retainAll(term(term, group)));
        if (common.isEmpty() && terms.size() > 1 && !group.contains(":")) {
            throw new WarehouseException(
                    "the selector '" + group + "' matches nothing, because a comma means 'both at once'",
                    "for a list use spaces: -Dselect=\"" + group.replace(',', ' ') + "\"");
        }
        return common;
    }

    private Set<String> term(String text, String group) {
        Matcher term = TERM.matcher(text);
        if (!term.matches()) {
            throw new WarehouseException(
                    "the selector '" + group + "' has an empty part", "put no space before or after a comma");
        }
        String value = term.group(4);
        SelectorMethod method = method(term.group(3), value);
        Set<String> core = method.pick(value);
        Dag around = method.graphAround(value, dag);
        Set<String> picked = new HashSet<>(core);
        if (term.group(1) != null) {
            picked.addAll(dag.withAncestors(dag.withDescendants(core, ANY_DEPTH), ANY_DEPTH));
        }
        picked.addAll(around.withAncestors(core, depth(term.group(2))));
        picked.addAll(around.withDescendants(core, depth(term.group(5))));
        dag.withDescendants(picked, 1).stream().filter(isTest).forEach(picked::add);
        return picked;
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
