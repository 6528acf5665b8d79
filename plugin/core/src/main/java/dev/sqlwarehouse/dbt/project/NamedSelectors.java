package dev.sqlwarehouse.dbt.project;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.graph.Selection;
import dev.sqlwarehouse.graph.Selector;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Provides the selectors of {@code selectors.yml}. */
public record NamedSelectors(List<Mapping> all) {
    public static final NamedSelectors NONE = new NamedSelectors(List.of());

    /** Returns the name of the one that holds where nothing is selected. */
    public Optional<String> byDefault() {
        return all.stream()
                .filter(selector -> selector.flag("default").orElse(false))
                .map(selector -> selector.requiredText("name"))
                .findFirst();
    }

    public Set<String> pick(String name, Selector select) {
        return named(name, select, List.of()).taken();
    }

    private Selection named(String name, Selector select, List<String> within) {
        List<String> names =
                all.stream().map(selector -> selector.requiredText("name")).toList();
        if (!names.contains(name)) {
            throw new WarehouseException(
                    "there is no selector named '" + name + "'",
                    Spelling.suggest(name, names, "define it in a dbt project's selectors.yml"));
        }
        Mapping selector = all.get(names.indexOf(name));
        if (within.contains(name)) {
            throw new WarehouseException(
                    selector.location(),
                    "the selector '" + name + "' is defined by itself",
                    "take it out of its own definition");
        }
        List<String> path = Stream.concat(within.stream(), Stream.of(name)).toList();
        return evaluate(selector.get("definition").orElseThrow(() -> selector.missing("definition")), select, path);
    }

    private Selection evaluate(Value definition, Selector select, List<String> path) {
        if (definition instanceof Value.Scalar text) {
            return term(text.text(), select, path);
        }
        Mapping written = definition.asMapping("definition");
        List<Value> excluded = new ArrayList<>(written.list("exclude"));
        boolean union = written.get("union").isPresent();
        Selection picked;
        if (union || written.get("intersection").isPresent()) {
            List<Selection> parts = new ArrayList<>();
            for (Value part : written.list(union ? "union" : "intersection")) {
                if (part instanceof Mapping only && only.keys().equals(Set.of("exclude"))) {
                    excluded.addAll(only.list("exclude"));
                } else {
                    parts.add(evaluate(part, select, path));
                }
            }
            picked = union ? select.union(parts) : select.intersection(parts);
        } else {
            picked = term(
                    term(written),
                    written.choice("indirect_selection", Selector.Indirect.class)
                            .map(select::taking)
                            .orElse(select),
                    path);
        }
        return picked.without(select.union(
                excluded.stream().map(part -> evaluate(part, select, path)).toList()));
    }

    private Selection term(String term, Selector select, List<String> path) {
        return term.startsWith("selector:")
                ? named(term.substring("selector:".length()), select, path)
                : select.evaluate(term);
    }

    private static String term(Mapping written) {
        if (written.get("method").isEmpty() && written.keys().size() == 1) {
            String method = written.keys().iterator().next();
            return method + ":" + written.requiredText(method);
        }

        return (written.flag("childrens_parents").orElse(false) ? "@" : "")
                + (written.flag("parents").orElse(false)
                        ? written.text("parents_depth").orElse("") + "+"
                        : "") + written.requiredText("method") + ":" + written.requiredText("value")
                + (written.flag("children").orElse(false)
                        ? "+" + written.text("children_depth").orElse("")
                        : "");
    }
}
