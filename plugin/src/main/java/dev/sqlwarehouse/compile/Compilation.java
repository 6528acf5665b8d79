package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.manifest.Manifest;
import java.util.List;
import java.util.Optional;

/** What came of compiling a project. It has a manifest only if there are no problems. */
public final class Compilation {
    private final Optional<Manifest> manifest;
    private final Problems problems;
    private final Optional<AdHocTemplates> templates;

    Compilation(Optional<Manifest> manifest, Problems problems, Optional<AdHocTemplates> templates) {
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
}
