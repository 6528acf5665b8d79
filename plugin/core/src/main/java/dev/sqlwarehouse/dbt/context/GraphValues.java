package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.DbtEntries;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.template.WarehouseWriter;
import dev.sqlwarehouse.template.jinja.modules.PyDate;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyNumber;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds what a rendering reads of its own node, of the others, and of how they ended. The last two are empty until it is live. */
record GraphValues(NodeContext context) {
    private static final Set<Py> KNOWN_ONCE_LINKED = Set.copyOf(Py.texts(List.of(
                    "depends_on", "refs", "sources", "attached_node", "primary_key", "compiled_code", "compiled_sql"))
            .items());

    /** A template that goes through all nodes takes a time that grows with the project, and so does its limit. */
    private static final Duration TIME_FOR_A_NODE = Duration.ofMillis(50);

    Py named(String name) {
        return switch (name) {
            case "model" -> model();
            case "database", "schema" -> model().dot(name);
            case "graph" -> graph();
            case "selected_resources" ->
                Py.texts(context.isLive() ? entries().idsOf(context.warehouse().selected()) : List.of());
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

    private NodeEntries entries() {
        return project().graph().entries();
    }

    private Py model() {
        Optional<Node> linked = context.isConnected() ? project().graph().node(context.id()) : Optional.empty();
        PyDict model = linked.map(node -> withCode(
                        node,
                        context.compiledCode()
                                .or(() -> node.queries().stream()
                                        .filter(query -> node.queries().size() == 1 && !query.provisional())
                                        .findFirst()
                                        .map(Query::text))))
                .orElseGet(this::unlinked);
        if (context.config().isMicrobatch()) {
            model.with("batch", PyObject.of("batch", part -> {
                if (context.isLive()) {
                    throw new WarehouseException(
                            "model.batch is not supported, since a model is rendered once for all its batches",
                            "give its inputs an event_time, and they are filtered for each batch");
                }
                return Py.of("");
            }));
        }
        return model;
    }

    private PyDict withCode(Node node, Optional<String> sql) {
        PyDict dict = SharedGraph.dictOf(entries().of(node));
        sql.ifPresent(code ->
                dict.with("compiled", Py.of(true)).with("compiled_code", code).with("compiled_sql", code));
        return dict;
    }

    /** Its parents are known only once it has been rendered, so asking for them is what makes it render again. */
    private PyDict unlinked() {
        Entry entry = context.describe();
        Relation own = context.references()
                .self()
                .filter(self -> !context.isTest())
                .map(self -> DbtRelation.from(self).stored())
                .orElse(new Relation(
                        project().target().requiredText("schema"),
                        entry.done().text("alias").orElse("")));
        Map<Py, Py> fields =
                new LinkedHashMap<>(SharedGraph.dictOf(
                                DbtEntries.placed(entry, own, project().dialect())
                                        .done())
                        .entries()) {
                    private static final long serialVersionUID = 1L;

                    @Override
                    public @Nullable Py get(Object key) {
                        if (key instanceof Py name && KNOWN_ONCE_LINKED.contains(name)) {
                            context.isLive();
                        }
                        return super.get(key);
                    }

                    @Override
                    public Py getOrDefault(Object key, Py otherwise) {
                        return Objects.requireNonNullElse(get(key), otherwise);
                    }
                };
        return new PyDict(fields);
    }

    private Py graph() {
        if (!context.isLive()) {
            var empty = new PyDict();
            SharedGraph.PARTS.forEach(part -> empty.with(part, new PyDict()));
            return empty;
        }
        context.run()
                .allowMore(TIME_FOR_A_NODE.multipliedBy(
                        entries().manifest().nodes().size()));
        return project().graph().graph();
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
        return ids.isEmpty()
                ? List.of()
                : entries().manifest().stored(ids).stream()
                        .map(built -> built.relation().schema())
                        .distinct()
                        .toList();
    }

    private Py result(WarehouseWriter.Finished result) {
        context.run().allowMore(TIME_FOR_A_NODE);
        Node node = entries().manifest().node(result.id());
        boolean judged =
                node instanceof Check && List.of("pass", "warn", "fail").contains(result.status());
        var response = new PyDict().with("_message", result.message());
        if (!(node instanceof Check)) {
            result.rows().ifPresent(rows -> response.with("rows_affected", Py.of(rows)));
        }
        PyDict described = withCode(node, result.sql());
        PyDict fields = new PyDict()
                .with("node", asObject(described, described))
                .with("status", result.status())
                .with("message", result.status().equals("pass") ? Py.none() : Py.of(result.message()))
                .with("execution_time", PyNumber.of(result.took().toMillis() / 1000.0))
                .with("failures", judged ? Py.of(result.rows().orElse(0)) : Py.none())
                .with("thread_id", "main")
                .with("adapter_response", response)
                .with("batch_results", Py.none());
        PyDict written = timing(
                result, instant -> Py.of(instant.truncatedTo(ChronoUnit.MICROS).toString()));
        fields.with(
                "timing",
                Py.list(List.of(asObject(timing(result, instant -> PyDate.of(instant, ZoneOffset.UTC)), written))));
        return asObject(
                fields, PyDict.of(Args.of(fields)).with("node", described).with("timing", Py.list(List.of(written))));
    }

    /** dbt gives results as objects, whose {@code to_dict} has only plain values. */
    private static Py asObject(PyDict fields, PyDict plain) {
        return PyObject.of(
                "result",
                name -> name.equals("to_dict")
                        ? Py.function(name, args -> PyDict.of(Args.of(plain)))
                        : fields.item(Py.of(name))
                                .or(() -> fields.attribute(name))
                                .orElse(null));
    }

    private static PyDict timing(WarehouseWriter.Finished result, Function<Instant, Py> time) {
        return new PyDict()
                .with("name", "execute")
                .with("started_at", time.apply(result.started()))
                .with("completed_at", time.apply(result.started().plus(result.took())));
    }
}
