package dev.sqlwarehouse.dbt.describe;

import dev.sqlwarehouse.dbt.context.ProjectContext;
import dev.sqlwarehouse.dbt.context.Subject;
import dev.sqlwarehouse.dbt.project.DbtEntries;
import dev.sqlwarehouse.dbt.project.DbtNode;
import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.dbt.project.Digests;
import dev.sqlwarehouse.dbt.project.PropertyFile;
import dev.sqlwarehouse.dbt.project.TestEntries;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.DataTest;
import dev.sqlwarehouse.manifest.Exposure;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Seed;
import dev.sqlwarehouse.manifest.Source;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import dev.sqlwarehouse.manifest.artifact.Provenance;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.sql.Relation;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Gives nodes the ids, packages and fields that dbt would. {@code failuresOf} says where a test of this name would keep its bad rows. */
public record DbtProvenance(
        ProjectContext project, List<PropertyFile> files, Function<String, Optional<Relation>> failuresOf)
        implements Provenance {
    private static final long LARGEST_SEED_WITH_A_DIGEST = 1 << 20;

    @Override
    public Optional<String> invocationId() {
        return Optional.of(project.base().invocation().toString());
    }

    @Override
    public String idOf(Node node, Manifest manifest) {
        String home = project.packages().owning(node.info().location().path()).name();
        if (node instanceof Source source) {
            return project.sources().describe(source.name()).requiredText("unique_id");
        }
        if (node instanceof Exposure) {
            return String.join(".", "exposure", home, node.name());
        }
        if (node instanceof UnitTest test) {
            return String.join(
                    ".", "unit_test", home, manifest.node(test.modelId()).name(), node.name());
        }
        return project.names()
                .byId(node.id())
                .map(DbtNode::uniqueId)
                .or(() -> node instanceof DataTest
                        ? project.tests().named(node.name()).map(TestEntries.Declared::uniqueId)
                        : Optional.empty())
                .orElse(node.id());
    }

    @Override
    public Mapping completed(Node node, Mapping own, Manifest manifest) {
        Optional<Entry> described = describe(node, own);
        if (described.isEmpty()) {
            return own;
        }
        Entry entry = described.get().copy(own, "unique_id", "compiled", "compiled_code", "identifier");
        entry.put(
                "config",
                entry.done()
                        .mapping("config")
                        .overriddenBy(own.mapping("config")
                                .filter(
                                        Set.of(NodeEntries.FINGERPRINT, NodeEntries.OWN_ID, NodeEntries.PIPES)
                                                ::contains)));
        if (node instanceof Source source) {
            return source.relation().isFiles()
                    ? entry.copy(own, "database", "schema", "relation_name").done()
                    : DbtYaml.without(
                            DbtEntries.placed(entry, source.relation(), project.dialect())
                                    .done(),
                            "alias");
        }
        entry.put(
                "depends_on",
                new Entry(own.mapping("depends_on"))
                        .put("macros", project.graph().macrosOf(node.id())));
        if (!(node instanceof Seed || node instanceof UnitTest)) {
            withParents(
                    entry, node.info().parents().stream().map(manifest::node).toList());
        }
        if (node instanceof DataTest test) {
            placeTest(entry, test, manifest);
        }
        if (node instanceof Buildable built) {
            DbtEntries.placed(
                    entry,
                    built.isEphemeral()
                            ? new Relation(project.target().requiredText("schema"), node.name())
                            : built.relation(),
                    project.dialect());
        }
        if (node.kind() == NodeKind.EPHEMERAL) {
            entry.put("relation_name", Optional.empty());
        }
        if (node instanceof Seed seed) {
            entry.put("checksum", checksumOf(seed, entry.done().requiredText("original_file_path")));
        }
        if (entry.done().keys().contains("primary_key")) {
            entry.put("primary_key", keyOf(node, entry.done(), manifest));
        }
        return entry.done();
    }

    private Optional<Entry> describe(Node node, Mapping own) {
        if (node instanceof Source source) {
            return Optional.of(new Entry(project.sources().describe(source.name())));
        }
        if (node instanceof Exposure || node instanceof UnitTest) {
            String type = node.info().resourceType();
            return files.stream()
                    .flatMap(file -> file.listed(type + "s"))
                    .filter(one -> one.entry().location().equals(node.info().location())
                            || one.entry().text("name").equals(Optional.of(node.name())))
                    .findFirst()
                    .map(one -> DbtEntries.of(
                                    type,
                                    node.name(),
                                    node instanceof UnitTest
                                            ? one.origin(own.requiredText("model"), node.name())
                                            : one.origin(node.name()),
                                    one.entry(),
                                    node.info().config().written())
                            .copy(own, "given", "expect"));
        }
        return Subject.of(node, project)
                .map(subject -> node instanceof DataTest
                        ? subject.with(subject.config()
                                .overriddenBy(node.info().config().written()))
                        : subject)
                .map(Subject::describe);
    }

    private void withParents(Entry entry, List<Node> parents) {
        List<Value> refs = new ArrayList<>();
        List<Value> sources = new ArrayList<>();
        for (Node parent : parents) {
            Optional<DbtNode.Version> version =
                    project.names().byId(parent.id()).flatMap(DbtNode::version);
            if (parent instanceof Source source) {
                sources.add(
                        Entry.textsOf(List.of(source.sourceName(), source.info().name())));
            } else {
                refs.add(new Entry()
                        .put("name", version.map(DbtNode.Version::model).orElse(parent.name()))
                        .put("package", Optional.empty())
                        .put("version", version.map(DbtNode.Version::number))
                        .done());
            }
        }
        entry.put("refs", Entry.listOf(refs)).put("sources", Entry.listOf(sources));
    }

    /** A test has a place even if it keeps no rows there. */
    private void placeTest(Entry entry, DataTest test, Manifest manifest) {
        DbtEntries.placed(
                entry,
                test.failures()
                        .or(() -> new Problems()
                                .attempt(() -> failuresOf.apply(test.name()))
                                .flatMap(found -> found))
                        .orElse(new Relation("", test.name())),
                project.dialect());
        if (test.failures().isEmpty()) {
            entry.put("relation_name", Optional.empty());
        }
        if (test.generic().isPresent()) {
            entry.put(
                    "attached_node",
                    test.owner()
                            .map(manifest::node)
                            .filter(owner -> !(owner instanceof Source))
                            .map(owner -> idOf(owner, manifest)));
        }
    }

    private static Entry checksumOf(Seed seed, String path) {
        try {
            return Files.size(seed.file()) > LARGEST_SEED_WITH_A_DIGEST
                    ? new Entry().put("name", "path").put("checksum", path)
                    : new Entry()
                            .put("name", "sha256")
                            .put(
                                    "checksum",
                                    Digests.sha256(new String(Files.readAllBytes(seed.file()), StandardCharsets.UTF_8)
                                            .replaceAll("\\r\\n?", "\n")
                                            .strip()));
        } catch (IOException unreadable) {
            throw new WarehouseException("cannot read " + path + ": " + unreadable, "");
        }
    }

    /** dbt takes a model's key from its constraints, or else from its tests. */
    private static List<String> keyOf(Node model, Mapping entry, Manifest manifest) {
        Predicate<Mapping> isKey = constraint -> constraint.text("type").equals(Optional.of("primary_key"));
        Mapping columns = entry.mapping("columns");
        List<DataTest.Generic> tests = manifest.dag().childrenOf(model.id()).stream()
                .map(manifest::node)
                .flatMap(child -> child instanceof DataTest test && test.owner().equals(Optional.of(model.id()))
                        ? test.generic().stream()
                        : Stream.empty())
                .toList();
        Function<String, List<String>> tested = name -> tests.stream()
                .filter(test -> test.name().equals(name))
                .flatMap(test -> Stream.concat(
                        test.column().stream(),
                        test.arguments().list("combination_of_columns").stream().map(Value::canonical)))
                .toList();
        List<String> unique = Stream.of("unique", "unique_combination_of_columns")
                .flatMap(name -> tested.apply(name).stream())
                .distinct()
                .sorted()
                .toList();
        return Stream.of(
                        entry.mappings("constraints").stream()
                                .filter(isKey)
                                .flatMap(constraint -> constraint.texts("columns").stream())
                                .toList(),
                        columns.keys().stream()
                                .filter(name -> columns.mapping(name).mappings("constraints").stream()
                                        .anyMatch(isKey))
                                .toList(),
                        unique.stream()
                                .filter(tested.apply("not_null")::contains)
                                .toList(),
                        unique)
                .filter(key -> !key.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    @Override
    public List<Mapping> otherEntries(Manifest manifest) {
        return new OtherEntries(project, files, new NodeEntries(manifest, project.dialect())).all();
    }
}
