package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.DbtFlags;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.dbt.project.WarningRules;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.template.Scope;
import dev.sqlwarehouse.template.WarehouseAccess;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Provides {@code ref}, {@code source} and {@code this} for one rendering. It remembers the nodes that were named. */
final class NodeReferences {
    private final NodeContext context;
    private final ProjectContext project;
    private final Scope scope;
    private final DbtPackage home;
    private final Map<Relation, DbtRelation> named = new HashMap<>();

    NodeReferences(NodeContext context, DbtPackage home) {
        this.context = context;
        this.project = context.project();
        this.scope = context.scope();
        this.home = home;
    }

    Py ref(Args args) {
        int last = Math.max(0, args.positional().size() - 1);
        Optional<String> version = Stream.of("version", "v")
                .flatMap(key -> args.given(Integer.MAX_VALUE, key).stream())
                .map(Py::str)
                .findFirst();
        String name = project.names().versioned(args.text(last, "name"), version);
        return resolved(() -> scope.ref(project.names()
                .resolve(
                        name,
                        last > 0 ? Optional.of(args.text(0, "package")) : Optional.empty(),
                        home,
                        project.flags().isOn(DbtFlags.Flag.REQUIRE_REF_SEARCHES_NODE_PACKAGE_BEFORE_ROOT))));
    }

    Py source(Args args) {
        String source = args.text(0, "source_name");
        String table = args.text(1, "table_name");
        return resolved(() -> scope.source(source, table));
    }

    /** As in dbt, a test that names what does not exist is left out with a warning. */
    private Py resolved(Supplier<Referent> lookUp) {
        try {
            return of(lookUp.get());
        } catch (WarehouseException missing) {
            if (!context.isTest() || context.isConnected()) {
                throw missing;
            }
            Problem problem = missing.problems().get(0);
            if (context.config().isEnabled()) {
                project.base()
                        .notes()
                        .warn(
                                WarningRules.Warning.MISSING_NODE,
                                context.run().place(),
                                "a test is left out, since " + problem.cause(),
                                problem.fix());
            }
            context.config().disable();
            return DbtRelation.create(project, Args.of(Py.none(), Py.none(), Py.of("missing")));
        }
    }

    /** Empty outside a node that has a relation. */
    Optional<Py> self() {
        return new Problems().attempt(scope::self).map(this::of);
    }

    DbtRelation of(Referent referent) {
        project.sources().whyUnreadable(referent.id()).ifPresent(problem -> {
            if (scope.warehouse().filter(WarehouseAccess::isLive).isPresent()) {
                throw new WarehouseException(List.of(problem));
            }
        });
        Optional<String> materialized = project.names()
                .byId(referent.id())
                .map(node -> node.config()
                        .text("materialized")
                        .orElse(node.draft().section() == Section.MODELS ? "view" : "table"));
        String type = referent.relation().schema().isEmpty()
                ? "cte"
                : materialized
                        .map(kind -> switch (kind) {
                            case "view", "materialized_view", "function" -> kind;
                            case "external" -> "view";
                            default -> "table";
                        })
                        .orElse("");
        var relation = DbtRelation.of(referent, type, project.dialect(), new DbtRelation.Reader() {
            @Override
            public void takesApart() {
                scope.computedWith(referent);
            }

            @Override
            public boolean readsByPeriod() {
                return context.config().isMicrobatch() && !referent.id().equals(scope.id());
            }
        });
        named.put(project.dialect().identity(referent.relation()), relation);
        return relation;
    }

    /** Returns the node, among those named so far, that builds this relation. */
    Optional<DbtRelation> builderOf(Relation relation) {
        return Optional.ofNullable(named.get(project.dialect().identity(relation)))
                .filter(known -> !known.kind().isEmpty());
    }
}
