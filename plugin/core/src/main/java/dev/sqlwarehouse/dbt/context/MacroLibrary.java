package dev.sqlwarehouse.dbt.context;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.dbt.project.Packages;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.template.jinja.Macro;
import dev.sqlwarehouse.template.jinja.Run;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Provides the macros of a project, of its packages, and the built-in ones, which are those of the package {@code dbt}. */
public final class MacroLibrary {
    static final String BUILT_IN = "dbt";
    private static final Pattern COMPUTED_NAME = Pattern.compile(
            "\\bcontext\\s*(\\[|\\.get\\(|-?%})|\\b(attr|render)\\s*\\(|\\bdispatch\\s*\\((?!\\s*(macro_name\\s*=\\s*)?['\"]\\w+['\"]\\s*[,)])");
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

    /** Holds a macro, with the name of its package. */
    record Found(String home, Macro macro) {}

    private final Map<String, Map<String, Macro>> byPackage = new LinkedHashMap<>();
    private final Map<String, List<String>> searchOrders = new HashMap<>();
    private final Map<Macro, List<Macro>> callees = new ConcurrentHashMap<>();

    private final String root;
    private final String engine;
    private final List<String> prefixes;

    public MacroLibrary(Packages packages, String engine, Problems problems) {
        root = packages.root().name();
        this.engine = engine;
        prefixes = List.of(engine + "__", "default__");
        packages.root()
                .settings()
                .mappings("dispatch")
                .forEach(entry -> searchOrders.put(entry.requiredText("macro_namespace"), entry.texts("search_order")));
        for (DbtPackage home : packages.all()) {
            Stream<DbtPackage.Entry> tests = home.files(DbtPackage.Folder.TESTS, ".sql").stream()
                    .filter(file -> file.folders().indexOf("generic") == 0);
            List<TextFile> files = problems.attemptEach(
                    Stream.concat(home.files(DbtPackage.Folder.MACROS, ".sql").stream(), tests)
                            .toList(),
                    DbtPackage.Entry::read);
            add(home.name(), problems.attemptEach(files, file -> Macro.allIn(file)), problems);
        }
        add(
                BUILT_IN,
                Stream.of("project", "functions", "dates", "writes", "materializations")
                        .map(MacroLibrary::builtIn)
                        .toList(),
                problems);
    }

    /**
     * Returns the materialization of this name that dbt would run. One for the engine beats a default one, and then the user's project
     * beats its packages, which count only {@code ofPackages}.
     */
    public Optional<Macro> materialization(String name, boolean ofPackages) {
        List<String> homes = Stream.concat(
                        Stream.of(root),
                        byPackage.keySet().stream().filter(home -> ofPackages || home.equals(BUILT_IN)))
                .toList();
        return Stream.of(engine, "default")
                .flatMap(adapter -> homes.stream()
                        .flatMap(home -> definedIn(home, "materialization_" + name + "_" + adapter).stream()))
                .map(Found::macro)
                .findFirst();
    }

    public static boolean isBuiltIn(Macro macro) {
        return macro.location().path().equals(Run.BUILT_IN);
    }

    /** Returns a package's macros, in the order of their names. */
    public List<Macro> of(DbtPackage home) {
        return List.copyOf(new TreeMap<>(byPackage.getOrDefault(home.name(), Map.of())).values());
    }

    /** Returns the user's macro that dbt would call, for a package's node, in place of its own of this name. */
    public Optional<Macro> replacementOf(String reader, String name) {
        return definedIn(reader, name)
                .or(() -> definedIn(root, name))
                .or(() -> dispatch(name, BUILT_IN))
                .filter(found -> !found.home().equals(BUILT_IN))
                .map(Found::macro);
    }

    private void add(String home, List<List<Macro>> files, Problems problems) {
        Map<String, Macro> own = byPackage.computeIfAbsent(home, unused -> new HashMap<>());
        files.stream().flatMap(List::stream).forEach(macro -> {
            Macro earlier = own.put(macro.name(), macro);
            if (earlier != null) {
                problems.add(
                        macro.location(),
                        "'" + macro.name() + "' is already the name of the macro at " + earlier.location(),
                        "rename it");
            }
        });
    }

    private static List<Macro> builtIn(String file) {
        try (InputStream text = requireNonNull(MacroLibrary.class.getResourceAsStream(file + ".jinja"))) {
            return Macro.allIn(new TextFile(Run.BUILT_IN, new String(text.readAllBytes(), StandardCharsets.UTF_8)));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    boolean hasPackage(String name) {
        return byPackage.containsKey(name);
    }

    private Optional<Found> definedIn(String home, String name) {
        return Optional.ofNullable(byPackage.getOrDefault(home, Map.of()).get(name))
                .map(macro -> new Found(home, macro));
    }

    /** A built-in macro that has a {@code default__} stands for whatever dispatching finds, and that version for the engine's where it has none. */
    Optional<Found> in(String home, String name) {
        return definedIn(home, name)
                .or(() -> home.equals(BUILT_IN) && name.startsWith(prefixes.get(0))
                        ? definedIn(home, name.replace(prefixes.get(0), prefixes.get(1)))
                        : Optional.empty())
                .or(() -> home.equals(BUILT_IN)
                        ? definedIn(home, "default__" + name).flatMap(unused -> dispatch(name, BUILT_IN))
                        : Optional.empty());
    }

    /** Returns what a name without a package means to a package's node. */
    Optional<Found> visibleTo(String reader, String name) {
        return definedIn(reader, name).or(() -> definedIn(root, name)).or(() -> in(BUILT_IN, name));
    }

    /** Returns the engine's or the default version of a macro, from the first package in the search order that has one. */
    Optional<Found> dispatch(String name, String namespace) {
        return firstVersion(searchOrders.getOrDefault(namespace, List.of(root, namespace)), name);
    }

    Optional<Found> firstVersion(List<String> homes, String name) {
        for (String home : homes) {
            for (String prefix : prefixes) {
                Optional<Found> found = definedIn(home, prefix + name);
                if (found.isPresent()) {
                    return found;
                }
            }
        }
        return Optional.empty();
    }

    /** Returns the users' macros, by the names under which they can be called. */
    public Set<String> names() {
        Set<String> names = new HashSet<>();
        byPackage.forEach((home, macros) -> {
            if (!home.equals(BUILT_IN)) {
                macros.keySet().forEach(name -> names.addAll(List.of(name, home + "." + name)));
            }
        });
        return names;
    }

    /** Returns a name with its package, or one that the reader sees, or else any package's. */
    Optional<Found> anywhere(String reader, String name) {
        int dot = name.indexOf('.');
        return dot >= 0
                ? in(name.substring(0, dot), name.substring(dot + 1))
                : visibleTo(reader, name)
                        .or(() -> byPackage.keySet().stream()
                                .flatMap(home -> definedIn(home, name).stream())
                                .findFirst());
    }

    /** Returns the text, followed by that of each user's macro that it may reach. */
    public String withMacrosOf(String text) {
        Set<Macro> reached = new LinkedHashSet<>();
        Deque<Macro> open = new ArrayDeque<>(namedIn(text));
        while (!open.isEmpty()) {
            Macro next = open.remove();
            if (reached.add(next)) {
                open.addAll(callees.computeIfAbsent(next, macro -> namedIn(macro.source())));
            }
        }
        return text + reached.stream().map(Macro::source).collect(joining("\n", "\n", ""));
    }

    /** Returns the text of all users' macros, if this text may look one up by a name that it computes; else empty. */
    public String reachedByComputedName(String text) {
        boolean computes = COMPUTED_NAME.matcher(text).find()
                || byPackage.keySet().stream()
                        .anyMatch(home -> Pattern.compile("\\b" + Pattern.quote(home) + "\\s*(\\[|\\.get\\(|-?%})")
                                .matcher(text)
                                .find());
        return !computes
                ? ""
                : byPackage.entrySet().stream()
                        .filter(home -> !home.getKey().equals(BUILT_IN))
                        .flatMap(home -> home.getValue().values().stream())
                        .filter(macro -> !macro.isMaterialization())
                        .map(Macro::source)
                        .sorted()
                        .collect(joining("\n"));
    }

    private List<Macro> namedIn(String text) {
        List<Macro> named = new ArrayList<>();
        WORD.matcher(text)
                .results()
                .map(MatchResult::group)
                .distinct()
                .forEach(word -> byPackage.forEach((home, macros) -> {
                    if (!home.equals(BUILT_IN)) {
                        for (String prefix : List.of("", prefixes.get(0), prefixes.get(1))) {
                            Optional.ofNullable(macros.get(prefix + word)).ifPresent(named::add);
                        }
                    }
                }));
        return named;
    }
}
