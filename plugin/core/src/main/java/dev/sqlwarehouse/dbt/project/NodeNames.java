package dev.sqlwarehouse.dbt.project;

import static java.util.stream.Collectors.groupingBy;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.Section;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the node that a {@code ref} means, where packages may use one name twice. */
public final class NodeNames {
    private final DbtPackage root;
    private final Map<String, String> latestVersions;
    private final Map<String, DbtNode> byId = new LinkedHashMap<>();
    private final Map<String, List<DbtNode>> byName = new HashMap<>();

    /** Of nodes with one name, those that are not {@code enabled} make way. */
    public NodeNames(
            DbtPackage root,
            List<DbtNode> nodes,
            Map<String, String> latestVersions,
            Predicate<DbtNode> enabled,
            Problems problems) {
        this.root = root;
        this.latestVersions = latestVersions;
        Map<List<String>, List<DbtNode>> namesakes = nodes.stream()
                .collect(groupingBy(
                        node -> List.of(isTest(node) ? "test" : "", node.draft().name()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (List<DbtNode> same : namesakes.values()) {
            List<DbtNode> kept =
                    same.size() == 1 ? same : same.stream().filter(enabled).toList();
            Map<DbtPackage, DbtNode> taken = new HashMap<>();
            for (DbtNode node : kept.isEmpty() ? same.subList(0, 1) : kept) {
                DbtNode earlier = taken.putIfAbsent(node.home(), node);
                if (earlier != null) {
                    problems.add(
                            node.draft().location(),
                            "the name '" + node.draft().name() + "' is already taken by "
                                    + earlier.draft().location(),
                            "rename one, or disable one");
                } else {
                    byId.put(node.draft().id(), node);
                    if (!isTest(node)) {
                        byName.computeIfAbsent(node.draft().name(), unused -> new ArrayList<>())
                                .add(node);
                    }
                }
            }
        }
    }

    private static boolean isTest(DbtNode node) {
        return node.draft().section() == Section.DATA_TESTS;
    }

    public Collection<DbtNode> all() {
        return byId.values();
    }

    public Optional<DbtNode> byId(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** Returns the plain name, but for a package's node that shares it. */
    public String refName(DbtNode node) {
        String name = node.draft().name();
        return node.home().equals(root) || byName.getOrDefault(name, List.of()).size() < 2
                ? name
                : node.home().name() + "." + name;
    }

    /** Returns the name of a model's node: with its version, if it has versions. */
    public String versioned(String name, Optional<String> version) {
        return version.map(number -> name + "_v" + number.replace('.', '_'))
                .orElse(latestVersions.getOrDefault(name, name));
    }

    /** Without a {@code wanted} package, the user's project comes before the reader's own, unless {@code ownFirst}. */
    public String resolve(String name, Optional<String> wanted, DbtPackage reader, boolean ownFirst) {
        List<DbtPackage> order = ownFirst ? List.of(reader, root) : List.of(root, reader);
        return byName.getOrDefault(name, List.of()).stream()
                .filter(node -> wanted.map(node.home().name()::equals).orElse(true))
                .min(Comparator.comparingInt(
                        node -> order.contains(node.home()) ? order.indexOf(node.home()) : order.size()))
                .map(this::refName)
                .orElse(wanted.map(own -> own + ".").orElse("") + name);
    }
}
