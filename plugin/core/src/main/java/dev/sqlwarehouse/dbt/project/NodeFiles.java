package dev.sqlwarehouse.dbt.project;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.compile.render.Draft;
import dev.sqlwarehouse.dbt.project.PropertyFile.Described;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.NodeProperties;
import dev.sqlwarehouse.project.Section;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.SqlScanner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the nodes of a dbt project in its files, and pairs each with the YAML that describes it. */
public final class NodeFiles {
    private static final Pattern COMMENT = Pattern.compile("(?s)\\{#.*?#}");
    private static final Pattern SNAPSHOT =
            Pattern.compile("(?s)\\{%-?\\s*snapshot\\s+(\\w+)\\s*-?%}(.*?)\\{%-?\\s*endsnapshot\\s*-?%}");

    /** Holds a node before it is described. */
    private record Found(
            DbtPackage home,
            Section section,
            List<String> folders,
            String name,
            String path,
            Optional<TextFile> text,
            Optional<DbtNode.Version> version) {
        Found(
                DbtPackage home,
                Section section,
                List<String> folders,
                String name,
                String path,
                Optional<TextFile> text) {
            this(home, section, folders, name, path, text, Optional.empty());
        }
    }

    private final Packages packages;
    private final Descriptions descriptions;
    private final DbtConfig configs;
    private final Problems problems;
    private final Map<String, Path> seeds = new HashMap<>();
    private final Map<String, String> latestVersions = new HashMap<>();
    private final List<DbtNode> nodes = new ArrayList<>();

    public NodeFiles(
            Packages packages,
            List<PropertyFile> files,
            Descriptions descriptions,
            DbtConfig configs,
            Problems problems) {
        this.packages = packages;
        this.descriptions = descriptions;
        this.configs = configs;
        this.problems = problems;
        for (Section section : List.of(Section.SEEDS, Section.MODELS, Section.SNAPSHOTS, Section.DATA_TESTS)) {
            List<Found> found = new ArrayList<>();
            packages.all().forEach(home -> found.addAll(find(home, section)));
            List<Described> described = new ArrayList<>();
            for (PropertyFile file : files) {
                problems.check(() -> Stream.concat(
                                file.listed(section.name().toLowerCase(Locale.ROOT)),
                                section == Section.MODELS ? file.listed("functions") : Stream.empty())
                        .forEach(listed -> versionsOf(listed.entry(), found)
                                .forEach(one -> described.add(new Described(file, one)))));
            }
            described.stream()
                    .filter(one -> section == Section.SNAPSHOTS
                            && one.entry().get("relation").isPresent())
                    .forEach(one -> found.add(snapshotInYaml(one)));
            pair(found, described, section);
        }
    }

    public List<DbtNode> nodes() {
        return nodes;
    }

    public Map<String, Path> seeds() {
        return seeds;
    }

    /** Returns the node that stands for each versioned model's name. */
    public Map<String, String> latestVersions() {
        return latestVersions;
    }

    private List<Found> find(DbtPackage home, Section section) {
        if (section == Section.SEEDS) {
            List<DbtPackage.Entry> files = home.files(DbtPackage.Folder.SEEDS, ".csv");
            files.forEach(file -> seeds.put(file.path(), file.file()));
            return files.stream()
                    .map(file -> new Found(home, section, file.folders(), file.name(), file.path(), Optional.empty()))
                    .toList();
        }
        List<DbtPackage.Entry> files = switch (section) {
            // A function is built in its turn like a model, by a materialization of its own.
            case MODELS ->
                Stream.concat(
                                home.files(DbtPackage.Folder.MODELS, ".sql", ".sql.ftl", ".py").stream(),
                                home.functions().stream())
                        .toList();
            case SNAPSHOTS -> home.files(DbtPackage.Folder.SNAPSHOTS, ".sql", ".sql.ftl");
            default ->
                home.files(DbtPackage.Folder.TESTS, ".sql", ".sql.ftl").stream()
                        .filter(file -> file.folders().indexOf("generic") != 0
                                && file.folders().indexOf("fixtures") != 0)
                        .toList();
        };
        return problems
                .attemptEach(
                        files,
                        file -> section == Section.SNAPSHOTS && file.endsWith(".sql")
                                ? blocks(home, file)
                                : List.of(new Found(
                                        home,
                                        section,
                                        file.folders(),
                                        file.name(),
                                        file.path(),
                                        Optional.of(file.read()))))
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private static List<Found> blocks(DbtPackage home, DbtPackage.Entry file) {
        String text = COMMENT.matcher(file.read().text())
                .replaceAll(comment -> "{#" + comment.group().replaceAll("[^\n]", "") + "#}");
        List<String> folders =
                Stream.concat(file.folders().stream(), Stream.of(file.name())).toList();
        return SNAPSHOT.matcher(text)
                .results()
                .map(block -> new Found(
                        home,
                        Section.SNAPSHOTS,
                        folders,
                        block.group(1),
                        file.path(),
                        Optional.of(atLine(file.path(), SqlScanner.lineAt(text, block.start(2)), block.group(2)))))
                .toList();
    }

    private static Found snapshotInYaml(Described snapshot) {
        Location location = snapshot.entry().locationOf("relation");
        return new Found(
                snapshot.file().home(),
                Section.SNAPSHOTS,
                snapshot.file().folders(),
                snapshot.entry().requiredText("name"),
                location.path(),
                Optional.of(atLine(
                        location.path(),
                        location.line(),
                        "select * from {{ " + snapshot.entry().requiredText("relation") + " }}")));
    }

    /** Returns a part of a file, whose lines keep their numbers. */
    private static TextFile atLine(String path, int line, String text) {
        return new TextFile(path, "\n".repeat(line - 1) + text);
    }

    /** Each version of a model is a node named NAME_vN, whichever file defines it. */
    private List<Mapping> versionsOf(Mapping entry, List<Found> found) {
        String name = entry.requiredText("name");
        List<Mapping> versions = entry.mappings("versions");
        Optional<String> latest = entry.text("latest_version")
                .or(() -> versions.stream()
                        .map(version -> version.requiredText("v"))
                        .max(DbtNode.Version.ORDER));
        return versions.isEmpty()
                ? List.of(entry)
                : versions.stream()
                        .map(version -> {
                            boolean isLatest = version.text("v").equals(latest);
                            String own = name + "_v" + version.requiredText("v").replace('.', '_');
                            String file = version.text("defined_in")
                                    .orElse(
                                            isLatest
                                                            && found.stream()
                                                                    .noneMatch(one -> one.name()
                                                                            .equals(own))
                                                    ? name
                                                    : own);
                            found.replaceAll(one -> one.name().equals(file)
                                    ? new Found(
                                            one.home(),
                                            one.section(),
                                            one.folders(),
                                            own,
                                            one.path(),
                                            one.text(),
                                            Optional.of(new DbtNode.Version(
                                                    name, version.requiredText("v"), latest.orElseThrow())))
                                    : one);
                            if (isLatest) {
                                latestVersions.put(name, own);
                            }
                            return DbtYaml.with(entry.overriddenBy(DbtYaml.without(version, "defined_in")), "name", own)
                                    .with("config", DbtConfig.layer(entry.mapping("config"), version.mapping("config")))
                                    .with("columns", DbtYaml.list(entry.location(), columnsOf(entry, version)));
                        })
                        .toList();
    }

    private static List<Mapping> columnsOf(Mapping model, Mapping version) {
        List<Mapping> own = version.mappings("columns").stream()
                .filter(column -> column.get("name").isPresent())
                .toList();
        Optional<Mapping> rule = version.mappings("columns").stream()
                .filter(column -> column.get("name").isEmpty())
                .findFirst();
        return Stream.concat(
                        model.mappings("columns").stream().filter(column -> {
                            String name = column.requiredText("name");
                            return own.stream()
                                            .noneMatch(other ->
                                                    other.requiredText("name").equals(name))
                                    && rule.map(kept -> !kept.texts("exclude").contains(name)
                                                    && kept.texts("include").stream()
                                                            .anyMatch(List.of("all", "*", name)::contains))
                                            .orElse(true);
                        }),
                        own.stream())
                .toList();
    }

    private void pair(List<Found> found, List<Described> described, Section section) {
        Map<String, List<Described>> byName =
                described.stream().collect(groupingBy(one -> one.entry().requiredText("name")));
        var read = new IdentityHashMap<Described, NodeProperties>();
        for (Found node : found) {
            problems.check(() -> {
                List<Described> named = byName.getOrDefault(node.name(), List.of());
                // A package may describe another's node where it has none of that name. One that takes the place of a
                // disabled node takes its description too, unless it has its own.
                boolean replaces =
                        named.stream().noneMatch(one -> one.file().home().equals(node.home()));
                List<Described> own = named.stream()
                        .filter(one -> one.file().home().equals(node.home())
                                || found.stream()
                                        .noneMatch(other ->
                                                other.home().equals(one.file().home())
                                                        && other.name().equals(node.name())
                                                        && !(replaces && isDisabledByUser(other))))
                        .toList();
                if (own.size() > 1) {
                    throw new WarehouseException(
                            own.get(1).entry().location(),
                            "the " + section.noun() + " '" + node.name() + "' is also described at "
                                    + own.get(0).entry().location(),
                            "merge the two");
                }
                add(
                        node,
                        own.stream().findFirst(),
                        own.isEmpty()
                                ? NodeProperties.none(node.name(), Location.of(node.path()))
                                : read.computeIfAbsent(own.get(0), one -> descriptions.node(one, section, problems)));
            });
        }
        Set<String> names = found.stream().map(Found::name).collect(toSet());
        described.stream()
                .map(Described::entry)
                .filter(entry -> !names.contains(entry.requiredText("name")))
                .forEach(entry -> problems.check(() -> descriptions
                        .notes()
                        .warn(
                                WarningRules.Warning.DESCRIPTION_WITHOUT_NODE,
                                entry.location(),
                                "there is no " + section.noun() + " named '" + entry.requiredText("name") + "'",
                                "add its file, or remove this entry")));
        if (section != Section.DATA_TESTS) {
            warnOfIdleConfig(
                    packages.root().settings().mapping(section.folder()),
                    List.of(section.folder()),
                    found.stream().map(NodeFiles::fqnOf).toList());
        }
    }

    private boolean isDisabledByUser(Found node) {
        return !ConfigLayers.isEnabled(
                packages.overrides(node.home(), fqnOf(node), node.section().folder()));
    }

    /** A slip in a folder's name would otherwise take the schema or the grants from its nodes without a word. */
    private void warnOfIdleConfig(Mapping level, List<String> path, List<List<String>> below) {
        level.entries().forEach((key, entry) -> {
            if (key.startsWith("+") || !(entry.value() instanceof Mapping inner)) {
                return;
            }
            List<String> longer = Stream.concat(path.stream(), Stream.of(key)).toList();
            List<List<String>> matching = below.stream()
                    .filter(fqn -> fqn.indexOf(key) == 0)
                    .map(fqn -> fqn.subList(1, fqn.size()))
                    .toList();
            if (!matching.isEmpty()) {
                warnOfIdleConfig(inner, longer, matching);
            } else if (!inner.keys().isEmpty()) {
                problems.check(() -> descriptions
                        .notes()
                        .warn(
                                WarningRules.Warning.CONFIG_WITHOUT_NODE,
                                entry.location(),
                                "the config under " + String.join(".", longer) + " applies to no node",
                                "name a package, a folder or a node; a config key starts with +"));
            }
        });
    }

    private static List<String> lastOfFqn(Found node) {
        return node.version()
                .map(own -> List.of(own.model(), "v" + own.number()))
                .orElse(List.of(node.name()));
    }

    private static List<String> fqnOf(Found node) {
        return Stream.of(List.of(node.home().name()), node.folders(), lastOfFqn(node))
                .flatMap(List::stream)
                .toList();
    }

    private void add(Found node, Optional<Described> described, NodeProperties properties) {
        Section section = node.section();
        List<String> last = lastOfFqn(node);
        List<String> fqn = fqnOf(node);
        boolean function = node.home().definesFunction(node.path());
        Mapping overrides = function
                ? DbtYaml.with(packages.overrides(node.home(), fqn, "functions"), "materialized", "function")
                : Mapping.empty(Location.NONE);
        String[] keys = section == Section.DATA_TESTS
                ? new String[] {"tests", "data_tests"}
                : new String[] {function ? "functions" : section.folder()};
        var path = new NodePath(
                node.path(),
                fqn.subList(node.home().equals(packages.root()) ? 1 : 0, fqn.size() - last.size()),
                node.name());
        nodes.add(new DbtNode(
                node.home(),
                fqn,
                node.version(),
                described,
                DbtConfig.layer(node.home().defaults(fqn, keys), properties.config()),
                function ? overrides : packages.overrides(node.home(), fqn, keys),
                config -> new Draft(
                        section.noun() + "." + node.home().name() + "." + node.name(),
                        section,
                        path,
                        node.text(),
                        properties,
                        // A template may yet say that its node is disabled, or is built by a script that reads other
                        // keys.
                        node.text().isEmpty()
                                ? configs.checked(section, config)
                                : configs.translate(section, config))));
    }
}
