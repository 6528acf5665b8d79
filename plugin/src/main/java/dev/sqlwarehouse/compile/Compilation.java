package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.project.TextFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What came of compiling a project. It has a manifest only if there are no problems. */
public final class Compilation {
    private final Optional<Manifest> manifest;
    private final Problems problems;
    private final Function<TextFile, Query> queries;

    Compilation(Optional<Manifest> manifest, Problems problems, Function<TextFile, Query> queries) {
        this.manifest = manifest;
        this.problems = problems;
        this.queries = queries;
    }

    public List<Problem> problems() {
        return problems.found();
    }

    public List<String> warnings() {
        return problems.warnings();
    }

    /** Throws all the problems together, if there are any. */
    public Manifest manifest() {
        problems.throwIfAny();
        return manifest.orElseThrow();
    }

    /** Compiles a template that is not part of the project, with the project's nodes and macros in view. */
    public Query query(TextFile template) {
        problems.throwIfAny();
        return queries.apply(template);
    }
}
