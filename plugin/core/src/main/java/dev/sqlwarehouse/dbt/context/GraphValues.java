package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Exposure;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.template.WarehouseWriter;
import dev.sqlwarehouse.template.jinja.modules.PyDate;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds what a rendering reads of its own node, of the others, and of how they ended. The last two are empty until it is live. */
record GraphValues(NodeContext context, Optional<DbtNode> node, DbtPackage home) {
    Py named(String name) {
        return switch (name) {
            case "model" -> model();
            case "database", "schema" -> model().dot(name);
            case "graph" -> graph();
            case "results" -> Py.list(finished().stream().map(this::result).toList());
            case "schemas" -> Py.texts(schemas());
            default ->
                Py.list(schemas().stream()
                        .map(schema -> Py.tuple(Py.of(project().dialect().database()), Py.of(schema)))
                        .toList());
        };
    }

    private ProjectContext project() {
        return context.project();
    }

    private Optional<Manifest> manifest() {
        return context.isLive() ? Optional.ofNullable(project().manifest().get()) : Optional.empty();
    }

    private Py model() {
        Mapping config = context.config().all();
        PyDict known = node.map(own -> NodeValues.of(own, config))
                .orElseGet(() -> NodeValues.described(
                        (context.isTest() ? "test." : "operation.") + home.name(),
                        home.name(),
                        context.run().place().path(),
                        home,
                        List.of(home.name()),
                        config,
                        NodeProperties.none("", Location.NONE)));
        NodeValues.placed(
                known,
                context.references()
                        .self()
                        .map(own -> DbtRelation.from(own).stored())
                        .orElse(new Relation(project().target().requiredText("schema"), home.name())),
                project().dialect());
        if (context.config().isMicrobatch()) {
            known.with("batch", PyObject.of("batch", part -> {
                if (context.isLive()) {
                    throw new WarehouseException(
                            "model.batch is not supported, since a model is rendered once for all its batches",
                            "give its inputs an event_time, and they are filtered for each batch");
                }
                return Py.of("");
            }));
        }
        // Its parents are known only once it has been rendered, so asking for them is what makes it render again.
        return known.with(
                "depends_on",
                PyObject.of(
                        "depends_on",
                        part -> Py.texts(
                                part.equals("nodes") && node.isPresent()
                                        ? manifest()
                                                .map(all -> all.dag()
                                                        .parentsOf(node.get()
                                                                .draft()
                                                                .id()))
                                                .orElse(Set.of())
                                        : Set.of())));
    }

    private Py graph() {
        var graph = new PyDict();
        Stream.of("nodes", "sources", "exposures", "metrics", "groups", "semantic_models", "saved_queries")
                .forEach(part -> graph.with(part, new PyDict()));
        manifest()
                .ifPresent(all -> all.nodes().values().stream()
                        .filter(other -> !(other instanceof UnitTest))
                        .forEach(other -> ((PyDict) graph.at(Py.of(
                                        other instanceof Source
                                                ? "sources"
                                                : other instanceof Exposure ? "exposures" : "nodes")))
                                .with(other.id(), NodeValues.of(other, project(), all))));
        return graph;
    }

    private List<WarehouseWriter.Finished> finished() {
        return context.isLive()
                ? context.warehouse().writer().map(WarehouseWriter::results).orElse(List.of())
                : List.of();
    }

    private List<String> schemas() {
        Set<String> ids = finished().stream()
                .filter(result -> result.status().equals("success"))
                .map(WarehouseWriter.Finished::id)
                .collect(Collectors.toSet());
        return manifest().stream()
                .flatMap(all -> all.stored(ids).stream())
                .map(built -> built.relation().schema())
                .distinct()
                .toList();
    }

    private Py result(WarehouseWriter.Finished result) {
        Manifest all = manifest().orElseThrow();
        Py rows = result.rows().isPresent() ? Py.of(result.rows().getAsLong()) : Py.none();
        boolean test = all.node(result.id()) instanceof Check;
        Py timing = new PyDict()
                .with("name", "execute")
                .with("started_at", PyDate.of(result.started(), ZoneOffset.UTC))
                .with("completed_at", PyDate.of(result.started().plus(result.took()), ZoneOffset.UTC));
        PyDict dict = new PyDict()
                .with("node", NodeValues.of(all.node(result.id()), project(), all))
                .with("status", result.status())
                .with("message", result.message())
                .with("execution_time", PyNumber.of(result.took().toMillis() / 1000.0))
                .with("failures", test ? rows : Py.none())
                .with("thread_id", "main")
                .with("timing", Py.list(List.of(timing)))
                .with(
                        "adapter_response",
                        !test && rows.isGiven() ? new PyDict().with("rows_affected", rows) : new PyDict());
        return PyObject.of(
                "result",
                name -> name.equals("to_dict")
                        ? Py.function(name, args -> dict)
                        : dict.item(Py.of(name)).orElse(null));
    }
}
