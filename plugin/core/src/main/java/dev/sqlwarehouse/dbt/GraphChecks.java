package dev.sqlwarehouse.dbt;

import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.project.Section;
import java.util.List;
import java.util.Optional;

/** Makes the refusals that need the whole graph, and so stop a goal before it starts. */
record GraphChecks(ProjectContext project, Manifest manifest) {
    void run() {
        var problems = new Problems();
        for (DbtNode reader : project.names().all()) {
            if (manifest.nodes().containsKey(reader.draft().id())) {
                manifest.node(reader.draft().id())
                        .info()
                        .parents()
                        .forEach(parent -> problems.check(() -> checkRead(reader, parent)));
            }
        }
        String goal = project.base().flags().which();
        var replaced = new ReplacedMacros(project);
        if (goal.equals("freshness")) {
            problems.check(() -> refuse(ReplacedMacros.refusing(replaced.ofFreshness())));
            manifest.all(Source.class).stream()
                    .filter(source -> source.freshness().isPresent())
                    .forEach(source ->
                            problems.check(() -> refuse(project.sources().whyUnreadable(source.id()))));
        } else if (List.of("build", "test").contains(goal)
                && !manifest.all(UnitTest.class).isEmpty()) {
            problems.check(() -> refuse(ReplacedMacros.refusing(replaced.ofUnitTests())));
        }
        problems.throwIfAny();
    }

    private void checkRead(DbtNode reader, String parent) {
        if (DbtTemplates.isFreeMarker(reader.draft().path().path())) {
            refuse(project.sources().whyUnreadable(parent));
        }
        project.names()
                .byId(parent)
                .filter(read -> read.draft().section() == Section.MODELS)
                .ifPresent(read -> {
                    String access = read.config().text("access").orElse("protected");
                    Optional<String> group = read.config().text("group");
                    boolean foreign = !read.home().equals(reader.home())
                            && read.home().settings().flag("restrict-access").orElse(false);
                    boolean outsider = access.equals("private")
                            && (group.isEmpty() || !group.equals(reader.config().text("group")));
                    if (outsider || (foreign && !access.equals("public"))) {
                        throw new WarehouseException(
                                reader.draft().location(),
                                "the model '" + read.draft().name() + "' is " + access + ", and so only its own "
                                        + (foreign ? "package" : "group") + " may read it",
                                "read another model, or widen its access");
                    }
                });
    }

    private static void refuse(Optional<Problem> problem) {
        if (problem.isPresent()) {
            throw new WarehouseException(List.of(problem.get()));
        }
    }
}
