package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.config.MaterializationReader;
import dev.sqlwarehouse.compile.tests.BuiltInTests;
import dev.sqlwarehouse.graph.Selector;
import dev.sqlwarehouse.graph.SelectorMethod;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Exposure;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.project.ModelPackage;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Provides the selector methods that a manifest alone can answer. */
public final class ManifestSelectors {
    private static final String USUAL_DIRECTORY = "src/main/warehouse/";

    private static final String DBT_PACKAGES = "dbt_packages/";

    /** Holds what else a node answers to, by selector method, in a kind of project that has names of its own. */
    public interface Labels {
        Labels NONE = (method, node) -> Stream.empty();

        Stream<String> of(String method, Node node);
    }

    private final Manifest manifest;
    private final Labels others;
    private final Map<String, SelectorMethod> methods = new HashMap<>();

    private ManifestSelectors(Manifest manifest, Labels others) {
        this.others = others;
        this.manifest = manifest;
        add("fqn", "model, seed, snapshot or test", List.of(), this::names);
        add("tag", "tag", List.of(), node -> node.info().tags().stream());
        add(
                "file",
                "file",
                List.of(),
                node -> prefixes(node)
                        .limit(1)
                        .map(path -> path.substring(path.lastIndexOf('/') + 1))
                        .flatMap(file -> Stream.of(file, NodePath.withoutExtension(file))));
        add(
                "source",
                "source",
                List.of(),
                node -> node instanceof Source source
                        ? Stream.of(source.sourceName(), source.name(), manifest.project() + "." + source.name())
                        : Stream.empty());
        add(
                "exposure",
                "exposure",
                List.of(),
                node -> node instanceof Exposure
                        ? Stream.of(node.name(), manifest.project() + "." + node.name())
                        : Stream.empty());
        add("version", "version", List.of(), node -> Stream.empty());
        add("group", "group", List.of(), node -> Stream.empty());
        add("access", "model's access", List.of(), node -> Stream.empty());
        add(
                "unit_test",
                "unit test",
                List.of(),
                node -> node instanceof UnitTest
                        ? Stream.of(node.name(), manifest.project() + "." + node.name())
                        : Stream.empty());
        add("package", "package", List.of(), node -> Stream.of(packageOf(node)));
        add(
                "resource_type",
                "resource type",
                List.of("model", "seed", "snapshot", "source", "test", "unit_test", "pipe", "exposure", "function"),
                node -> Stream.of(node.info().resourceType()));
        add(
                "test_type",
                "type of test",
                List.of("data", "generic", "singular", "unit"),
                node -> node instanceof DataTest test
                        ? Stream.of("data", test.generic().isPresent() ? "generic" : "singular")
                        : node instanceof UnitTest ? Stream.of("unit") : Stream.empty());
        add(
                "test_name",
                "generic test",
                BuiltInTests.names(),
                node -> node instanceof DataTest test
                        ? test.generic().map(DataTest.Generic::name).stream()
                        : Stream.empty());
        Stream.of(Section.values())
                .flatMap(section -> ConfigLayers.keys(section).stream())
                .forEach(this::addConfig);
        manifest.nodes().values().stream()
                .flatMap(node -> node.info().config().written().mapping("meta").keys().stream())
                .distinct()
                .forEach(key -> add(
                        "config.meta." + key,
                        "node's " + key,
                        List.of(),
                        node -> node.info().config().written().mapping("meta").list(key).stream()
                                .map(Value::canonical)));
        add(
                "config.materialized",
                "materialization",
                Mapping.words(MaterializationReader.Kind.class),
                node -> Stream.of(node.kind().word()));
        SelectorMethod paths = index("path", "path", List.of(), ManifestSelectors::prefixes);
        methods.put(
                "path",
                path -> paths.pick(path.replace('\\', '/')
                        .replaceFirst("^(\\./)?(" + USUAL_DIRECTORY + ")?", "")
                        .replaceFirst("/$", "")));
    }

    /** {@code more} adds the methods that need more than the manifest. */
    public static Selector selector(Manifest manifest, Labels others, Map<String, SelectorMethod> more) {
        Map<String, SelectorMethod> methods = new ManifestSelectors(manifest, others).methods;
        methods.putAll(more);
        return new Selector(manifest.dag(), id -> manifest.node(id) instanceof Check, methods);
    }

    private String packageOf(Node node) {
        String path = node.info().location().path();
        return ModelPackage.owning(path)
                .orElseGet(() -> path.startsWith(DBT_PACKAGES)
                        ? path.split("/", -1)[1]
                        : node.id().split("\\.", -1)[1]);
    }

    private void addConfig(String key) {
        add(
                "config." + key,
                "node's " + key,
                List.of(),
                node -> node.info().config().written().list(key).stream().map(Value::canonical));
    }

    private void add(
            String method, String noun, Collection<String> alwaysValid, Function<Node, Stream<String>> labels) {
        methods.put(method, index(method, noun, alwaysValid, labels));
    }

    private SelectorMethod index(
            String method, String noun, Collection<String> alwaysValid, Function<Node, Stream<String>> labels) {
        return SelectorMethod.byLabel(noun, () -> {
            Map<String, Set<String>> index = new HashMap<>();
            alwaysValid.forEach(label -> index.put(label, new HashSet<>()));
            manifest.nodes()
                    .values()
                    .forEach(node -> Stream.concat(labels.apply(node), others.of(method, node))
                            .forEach(label -> index.computeIfAbsent(label, unused -> new HashSet<>())
                                    .add(node.id())));
            return index;
        });
    }

    // A node answers to its name, and to each dotted prefix of its folders, with or without the project.
    private Stream<String> names(Node node) {
        if (node instanceof Source || node instanceof Exposure) {
            return Stream.empty();
        }
        List<String> parts = Stream.concat(node.info().folders().stream(), Stream.of(node.name()))
                .toList();
        return Stream.concat(
                Stream.of(node.name()),
                IntStream.rangeClosed(1, parts.size())
                        .mapToObj(length -> String.join(".", parts.subList(0, length)))
                        .flatMap(prefix -> Stream.of(prefix, manifest.project() + "." + prefix)));
    }

    /** Returns the node's file, then each folder above it. */
    private static Stream<String> prefixes(Node node) {
        return Stream.iterate(
                node.info().location().path(),
                path -> !path.isEmpty(),
                path -> path.substring(0, Math.max(0, path.lastIndexOf('/'))));
    }
}
