package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.project.TextFile;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Holds what came of compiling a project. It has a manifest only if there are no problems. */
public final class Compilation {
    private final Optional<Manifest> manifest;
    private final Problems problems;
    private final Optional<AdHocTemplates> templates;
    private final Optional<CompiledParts> parts;

    Compilation(
            Optional<Manifest> manifest,
            Problems problems,
            Optional<AdHocTemplates> templates,
            Optional<CompiledParts> parts) {
        this.parts = parts;
        this.manifest = manifest;
        this.problems = problems;
        this.templates = templates;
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

    public AdHocTemplates templates() {
        problems.throwIfAny();
        return templates.orElseThrow();
    }

    /** Returns the project with these files read again, if they are models that can be compiled by themselves. */
    public Optional<Compilation> edited(Set<String> paths, Function<String, TextFile> read) {
        return parts.flatMap(kept -> kept.edited(paths, read));
    }
}
