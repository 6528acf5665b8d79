package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.DbtFlags;
import dev.sqlwarehouse.dbt.project.DbtPackage;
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
import java.util.stream.Stream;

/** Provides {@code ref}, {@code source} and {@code this} for one rendering. It remembers the nodes that were named. */
final class NodeReferences {
    private final ProjectContext project;
    private final Scope scope;
    private final DbtPackage home;
    private final ConfigFunction config;
    private final Map<Relation, DbtRelation> named = new HashMap<>();

    NodeReferences(ProjectContext project, Scope scope, DbtPackage home, ConfigFunction config) {
        this.config = config;
        this.project = project;
        this.scope = scope;
        this.home = home;
    }

    Py ref(Args args) {
        int last = Math.max(0, args.positional().size() - 1);
        Optional<String> version = Stream.of("version", "v")
                .flatMap(key -> args.given(Integer.MAX_VALUE, key).stream())
                .map(Py::str)
                .findFirst();
        String name = project.names().versioned(args.text(last, "name"), version);
        return of(scope.ref(project.names()
                .resolve(
                        name,
                        last > 0 ? Optional.of(args.text(0, "package")) : Optional.empty(),
                        home,
                        project.flags().isOn(DbtFlags.Flag.REQUIRE_REF_SEARCHES_NODE_PACKAGE_BEFORE_ROOT))));
    }

    Py source(Args args) {
        return of(scope.source(args.text(0, "source_name"), args.text(1, "table_name")));
    }

    /** Empty outside a node that has a relation. */
    Optional<Py> self() {
        return new Problems().attempt(scope::self).map(this::of);
    }

    DbtRelation of(Referent referent) {
        project.whyUnreadable(referent.id()).ifPresent(problem -> {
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
                : materialized.map(kind -> kind.equals("view") ? kind : "table").orElse("");
        var relation = DbtRelation.of(referent, type, project.dialect(), new DbtRelation.Reader() {
            @Override
            public void takesApart() {
                scope.computedWith(referent);
            }

            @Override
            public boolean readsByPeriod() {
                return config.isMicrobatch() && !referent.id().equals(scope.id());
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
