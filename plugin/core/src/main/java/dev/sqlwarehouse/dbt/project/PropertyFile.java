package dev.sqlwarehouse.dbt.project;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Holds one YAML file of a dbt project, rendered, with the folders that it lies in. {@code others} lists what is only described here. */
public record PropertyFile(DbtPackage home, List<String> folders, Mapping document, Mapping others) {
    /** Holds an entry of such a file. */
    public record Described(PropertyFile file, Mapping entry) {
        public String patchPath() {
            return file.home().name() + "://" + origin().file();
        }

        public DbtEntries.Origin origin(String... last) {
            return new DbtEntries.Origin(
                    file.home(), entry.location().path(), last.length == 0 ? List.of() : file.fqn(last));
        }
    }

    private static final Set<String> RENDERED_LATER = Set.of(
            "tests",
            "data_tests",
            "pre-hook",
            "post-hook",
            "pre_hook",
            "post_hook",
            "sql_header",
            "depends_on",
            "input",
            "constraints",
            "relation");
    private static final List<String> USED = List.of(
            "models",
            "seeds",
            "snapshots",
            "sources",
            "data_tests",
            "unit_tests",
            "exposures",
            "pipes",
            "streams",
            "functions");
    private static final List<String> SEMANTIC = List.of("semantic_models", "metrics", "saved_queries");
    private static final List<String> PASSED_OVER = List.of("version", "anchors", "macros", "analyses", "groups");

    public static PropertyFile read(
            DbtPackage home, DbtPackage.Entry file, Function<Value.Scalar, Value> render, Notes notes) {
        Mapping written = DbtYaml.read(file.file(), file.path());
        if (SEMANTIC.stream().anyMatch(written.keys()::contains)) {
            notes.info("Semantic models, metrics and saved queries are passed over");
        }
        Mapping used = notes.keep(written.filter(key -> !SEMANTIC.contains(key)), "a YAML file", USED, PASSED_OVER);
        return new PropertyFile(
                home,
                file.folders(),
                DbtYaml.render(used, RENDERED_LATER, render),
                // These may hold templates of the semantic layer, which stay as they are written.
                DbtYaml.render(
                        written.filter(key -> !USED.contains(key) && !key.equals("anchors")),
                        Set.of(),
                        text -> new Problems().attempt(() -> render.apply(text)).orElse(text)));
    }

    /** Returns a fully qualified name that ends in these parts. */
    List<String> fqn(String... last) {
        return Stream.of(List.of(home.name()), folders, List.of(last))
                .flatMap(List::stream)
                .toList();
    }

    public Stream<Described> listed(String key) {
        return document.overriddenBy(others).mappings(key).stream().map(entry -> new Described(this, entry));
    }
}
