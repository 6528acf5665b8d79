package dev.sqlwarehouse.dbt.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.NodePath;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.Utf8Paths;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Holds a folder with a {@code dbt_project.yml}: the user's project, or a package of it. Its files are known by {@code prefix}
 * and their own path.
 */
public final class DbtPackage {
    public static final String DESCRIPTOR = "dbt_project.yml";

    public static final String INSTALL_PATH = "packages-install-path";

    private static final Set<String> RENDERED_LATER = Set.of(
            "vars",
            "on-run-start",
            "on-run-end",
            "pre-hook",
            "post-hook",
            "pre_hook",
            "post_hook",
            "sql_header",
            "loaded_at_query",
            "query-comment");

    /** These are all the keys that dbt 1.12 takes, and it refuses any other too. */
    private static final Set<String> KEYS = DbtFlags.words("""
            name version config-version profile project-root require-dbt-version flags dbt-cloud query-comment
            model-paths source-paths seed-paths data-paths snapshot-paths test-paths macro-paths analysis-paths docs-paths
            asset-paths function-paths osi-paths target-path log-path packages-install-path clean-targets packages
            quoting on-run-start on-run-end dispatch vars restrict-access models seeds snapshots analyses sources tests
            data_tests unit_tests metrics semantic-models saved-queries exposures functions""");

    /** These are the older names of keys, which dbt still reads. */
    private static final Map<String, String> FORMER_KEYS =
            Map.of("model-paths", "source-paths", "seed-paths", "data-paths");

    /** Lists the kinds of folder that a project names. */
    public enum Folder {
        MODELS("model-paths", "models"),
        SEEDS("seed-paths", "seeds"),
        SNAPSHOTS("snapshot-paths", "snapshots"),
        TESTS("test-paths", "tests"),
        MACROS("macro-paths", "macros"),
        ANALYSES("analysis-paths", "analyses"),
        FUNCTIONS("function-paths", "functions"),
        DOCS("docs-paths", "");

        private final String key;
        private final String usual;

        Folder(String key, String usual) {
            this.key = key;
            this.usual = usual;
        }
    }

    /** Holds a file, with the {@code folders} that lie between it and the one which the project names. {@code plainPath} lacks an ending such as {@code .j2}. */
    public record Entry(String path, List<String> folders, Path file, String plainPath) {
        public String name() {
            return NodePath.withoutExtension(plainPath.substring(plainPath.lastIndexOf('/') + 1));
        }

        public boolean endsWith(String ending) {
            return plainPath.regionMatches(true, plainPath.length() - ending.length(), ending, 0, ending.length());
        }

        public TextFile read() {
            return TextFile.read(file, path);
        }
    }

    private final Path directory;
    private final String prefix;
    private final Mapping settings;
    private final String name;
    private final Map<Folder, List<Entry>> listed = new ConcurrentHashMap<>();

    private final Optional<DbtPackage> user;

    public DbtPackage(Path directory, String prefix, Function<Value.Scalar, Value> render) {
        this(directory, prefix, render, Optional.empty());
    }

    private DbtPackage(Path directory, String prefix, Function<Value.Scalar, Value> render, Optional<DbtPackage> user) {
        this.user = user;
        this.directory = directory;
        this.prefix = prefix;
        this.settings = DbtYaml.render(
                DbtYaml.read(directory.resolve(DESCRIPTOR), prefix + DESCRIPTOR), RENDERED_LATER, render);
        this.name = settings.requiredText("name");
    }

    public String name() {
        return name;
    }

    public Path directory() {
        return directory;
    }

    public String prefix() {
        return prefix;
    }

    /** Returns its {@code dbt_project.yml}. */
    public Mapping settings() {
        return settings;
    }

    /** Refuses a key that dbt would, since a slip such as {@code on_run_end} would otherwise drop what it holds. */
    public void refuseUnknownKeys(Problems problems) {
        settings.keys().stream()
                .filter(key -> !KEYS.contains(key))
                .forEach(key -> problems.add(
                        settings.locationOf(key),
                        "unknown key '" + key + "' in " + DESCRIPTOR,
                        Spelling.suggest(key, KEYS, "remove it")));
    }

    List<Entry> functions() {
        return files(Folder.FUNCTIONS, ".sql", ".py", ".js");
    }

    public boolean definesFunction(String path) {
        return functions().stream().anyMatch(file -> file.path().equals(path));
    }

    /** Returns the folder in which its packages are installed. */
    public static String installPath(Mapping settings) {
        return settings.text(INSTALL_PATH).orElse("dbt_packages");
    }

    /** Returns the packages that it asks for. */
    public List<Mapping> dependencies() {
        return Stream.of("packages.yml", "dependencies.yml")
                .flatMap(file -> DbtYaml.read(directory.resolve(file), prefix + file).mappings("packages").stream())
                .toList();
    }

    /** Returns the installed packages, in the order of their folders' names. */
    public List<DbtPackage> installed(Function<Value.Scalar, Value> render) {
        String installPath = installPath(settings);
        List<DbtPackage> packages = list(directory.resolve(installPath), 1).stream()
                .filter(file -> Files.isRegularFile(file.resolve(DESCRIPTOR)))
                .map(folder -> new DbtPackage(
                        folder, installPath + "/" + folder.getFileName() + "/", render, Optional.of(this)))
                .toList();
        if (packages.size() < dependencies().size()) {
            throw new WarehouseException(
                    dependencies().get(0).location(),
                    "the project asks for " + Spelling.count(dependencies().size(), "package") + ", and " + installPath
                            + " holds " + packages.size(),
                    "run the goal deps first");
        }
        return packages;
    }

    /** Returns the files with one of these endings, in the order of their paths. */
    public List<Entry> files(Folder folder, String... endings) {
        return listed.computeIfAbsent(folder, this::walk).stream()
                .filter(entry -> Stream.of(endings).anyMatch(entry::endsWith))
                .toList();
    }

    /** Returns the files with one of these endings, in folders of every kind. */
    public List<Entry> allFiles(String... endings) {
        Set<String> seen = new HashSet<>();
        return Stream.of(Folder.values())
                .flatMap(folder -> files(folder, endings).stream())
                .filter(entry -> seen.add(entry.path()))
                .toList();
    }

    private List<Entry> walk(Folder folder) {
        Predicate<Path> ignored = ignored();
        boolean jinjaEndings = new DbtFlags(user.orElse(this).settings.mapping("flags"))
                .isOn(DbtFlags.Flag.ALLOW_JINJA_FILE_EXTENSIONS);
        List<Entry> entries = new ArrayList<>();
        String key =
                settings.get(folder.key).isPresent() ? folder.key : FORMER_KEYS.getOrDefault(folder.key, folder.key);
        for (String named : settings.get(key).isPresent()
                ? settings.texts(key)
                : folder.usual.isEmpty() ? List.<String>of() : List.of(folder.usual)) {
            Path start = Utf8Paths.resolve(directory, named).normalize();
            for (Path file : list(start, Integer.MAX_VALUE)) {
                Path relative = directory.normalize().relativize(file);
                List<String> parts =
                        List.of(Utf8Paths.text(start.relativize(file)).split("/", -1));
                if (Files.isRegularFile(file)
                        && parts.stream()
                                .noneMatch(part -> part.startsWith(".") || part.startsWith("~") || part.startsWith("#"))
                        && !ignored.test(relative)) {
                    String path = prefix + Utf8Paths.requireReadable(Utf8Paths.text(relative));
                    entries.add(new Entry(
                            path,
                            parts.subList(0, parts.size() - 1),
                            file,
                            jinjaEndings ? path.replaceFirst("(?<=\\.sql|\\.md)\\.(j2|jinja2?)$", "") : path));
                }
            }
        }
        return entries;
    }

    /** Follows {@code .dbtignore}. As in Git, the last line that matches decides, and one without a slash may match at any depth. */
    private Predicate<Path> ignored() {
        Path file = directory.resolve(".dbtignore");
        Predicate<Path> ignored = path -> false;
        for (String line : Files.isRegularFile(file)
                ? TextFile.read(file, prefix + ".dbtignore")
                        .text()
                        .lines()
                        .map(String::strip)
                        .toList()
                : List.<String>of()) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                String pattern = line.replaceAll("^!|/$", "");
                Predicate<Path> matches = FileSystems.getDefault()
                        .getPathMatcher("glob:" + (pattern.contains("/") ? "" : "{,**/}")
                                + pattern.replaceFirst("^/", "").replace("**/", "{,**/}") + "{,/**}")::matches;
                ignored = line.startsWith("!") ? ignored.and(matches.negate()) : ignored.or(matches);
            }
        }
        return ignored;
    }

    private static List<Path> list(Path folder, int depth) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
            return all.skip(1).sorted().toList();
        } catch (IOException | UncheckedIOException unreadable) {
            throw new WarehouseException("cannot list " + folder + ": " + unreadable, "");
        }
    }

    /** Returns what its {@code dbt_project.yml} sets for the node of this fully qualified name, under any of the {@code keys}. */
    public Mapping defaults(List<String> fqn, String... keys) {
        Mapping config = Mapping.empty(Location.NONE);
        for (String key : keys) {
            Mapping level = settings.mapping(key);
            for (int depth = 0; depth <= fqn.size() && !level.keys().isEmpty(); depth++) {
                Map<String, Mapping.Entry> own = new LinkedHashMap<>();
                Set<String> farther = config.keys();
                level.entries().forEach((written, entry) -> {
                    // A null takes back what a farther level has set, and is otherwise a folder with nothing under it.
                    if (written.startsWith("+")
                            || (entry.value() instanceof Value.Null && farther.contains(written))
                            || entry.value() instanceof Value.Scalar
                            || entry.value() instanceof Value.Sequence) {
                        own.put(
                                written.substring(written.startsWith("+") ? 1 : 0)
                                        .strip(),
                                entry);
                    }
                });
                config = DbtConfig.layer(config, new Mapping(level.location(), own));
                level = depth < fqn.size() && level.get(fqn.get(depth)).orElse(null) instanceof Mapping below
                        ? below
                        : Mapping.empty(Location.NONE);
            }
        }
        return config;
    }
}
