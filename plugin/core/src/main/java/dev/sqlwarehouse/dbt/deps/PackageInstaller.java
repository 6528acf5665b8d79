package dev.sqlwarehouse.dbt.deps;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.dbt.project.DbtPackage;
import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fills a dbt project's {@code dbt_packages}. What is there stays until everything has been fetched. */
public final class PackageInstaller {
    private static final List<String> KINDS = List.of("package", "git", "local", "tarball");
    private static final int MOST_ROUNDS = 50;

    /** Holds a package in its folder. {@code locked} is its entry for the lock file, without its name. */
    private record Fetched(DbtPackage contents, Mapping locked) {}

    private final Path directory;
    private final Function<Value.Scalar, Value> render;
    private final Map<String, String> environment;
    private final Hub hub;
    private final Runnable requireArchives;
    private final Log log;
    private final Map<String, Fetched> fetched = new HashMap<>();

    /** {@code requireArchives} puts the library that reads them on the class path. */
    public PackageInstaller(
            Path directory,
            Function<Value.Scalar, Value> render,
            Map<String, String> environment,
            Runnable requireArchives,
            Log log) {
        this.directory = directory.toAbsolutePath().normalize();
        this.render = render;
        this.environment = environment;
        this.hub = new Hub(environment);
        this.requireArchives = requireArchives;
        this.log = log;
    }

    /** Returns what two entries share if they ask for the same package. */
    static String identity(Mapping entry) {
        String kind = kindOf(entry);
        return kind + ":" + entry.requiredText(kind)
                + entry.text("subdirectory").map("#"::concat).orElse("");
    }

    private static String kindOf(Mapping entry) {
        return KINDS.stream()
                .filter(entry.keys()::contains)
                .findFirst()
                .orElseThrow(() -> new WarehouseException(
                        entry.location(),
                        "this package has no source that can be fetched",
                        "give one of: " + String.join(", ", KINDS)));
    }

    private Mapping rendered(Mapping entry) {
        return DbtYaml.render(entry, Set.of(), render);
    }

    public void install() {
        var root = new DbtPackage(directory, "", text -> text);
        if (root.dependencies().isEmpty()) {
            log.info("The project asks for no packages");
            return;
        }
        Path target = directory
                .resolve(DbtPackage.installPath(rendered(root.settings().filter(DbtPackage.INSTALL_PATH::equals))))
                .normalize();
        PackageLock lock = PackageLock.read(directory, root.dependencies(), this::rendered);
        try {
            Path staging = Files.createTempDirectory(Files.createDirectories(target), ".fetching");
            try {
                Collection<Fetched> all = resolve(root, lock, staging);
                replace(target, staging, all);
                lock.write(all.stream()
                        .map(one -> DbtYaml.with(
                                one.locked(), "name", one.contents().name()))
                        .toList());
            } finally {
                delete(staging);
            }
        } catch (IOException failure) {
            throw new WarehouseException("cannot install the packages in " + target + ": " + failure, "");
        }
    }

    /** A package's own requests may narrow the choice for another, so this goes on until nothing changes. */
    private Collection<Fetched> resolve(DbtPackage root, PackageLock lock, Path staging) throws IOException {
        List<Fetched> chosen = List.of();
        for (int round = 0; round < MOST_ROUNDS; round++) {
            Map<String, List<Mapping>> requests = Stream.concat(
                            Stream.of(root), chosen.stream().map(Fetched::contents))
                    .flatMap(asker -> asker.dependencies().stream())
                    .collect(
                            Collectors.groupingBy(PackageInstaller::identity, LinkedHashMap::new, Collectors.toList()));
            List<Fetched> next = new ArrayList<>();
            for (List<Mapping> same : requests.values()) {
                next.add(fetch(same, lock, staging));
            }
            if (next.equals(chosen)) {
                return distinct(chosen);
            }
            chosen = next;
        }
        throw new WarehouseException(
                "the packages' requests for each other settle on no versions", "name exact versions in packages.yml");
    }

    private static Collection<Fetched> distinct(List<Fetched> chosen) throws IOException {
        Map<String, Fetched> byName = new LinkedHashMap<>();
        for (Fetched one : chosen) {
            Fetched earlier = byName.putIfAbsent(one.contents().name(), one);
            if (earlier != null
                    && !Files.isSameFile(
                            earlier.contents().directory(), one.contents().directory())) {
                throw new WarehouseException(
                        one.locked().location(),
                        "the package '" + one.contents().name() + "' also comes from "
                                + earlier.locked().location(),
                        "ask for it from one place");
            }
        }
        return byName.values();
    }

    private Fetched fetch(List<Mapping> written, PackageLock lock, Path staging) throws IOException {
        List<Mapping> requests = written.stream().map(this::rendered).toList();
        Mapping request = requests.get(0);
        Location location = request.location();
        String kind = kindOf(request);
        // As it is written, since an address may hold a secret once it is rendered.
        Mapping locked = written.get(0).filter(Set.of(kind, "subdirectory")::contains);
        Optional<Hub.Release> release = kind.equals("package")
                ? Optional.of(hub.pick(requests, lock.pinned(locked, "version")))
                : Optional.empty();
        if (requests.stream()
                        .flatMap(one -> one.text("revision").stream())
                        .distinct()
                        .count()
                > 1) {
            throw new WarehouseException(
                    location,
                    "this repository is asked for in several revisions, at "
                            + requests.stream()
                                    .map(one -> one.location().toString())
                                    .collect(joining(" and ")),
                    "name one");
        }
        String key = identity(locked) + release.map(Hub.Release::version).orElse("");
        Fetched known = fetched.get(key);
        if (known != null) {
            return known;
        }
        Path folder = kind.equals("local")
                ? directory.resolve(request.requiredText(kind)).normalize()
                : Files.createDirectory(staging.resolve(String.valueOf(fetched.size())));
        if (kind.equals("git")) {
            Optional<String> pinned = lock.isCurrent() ? lock.pinned(locked, "revision") : Optional.empty();
            String commit = new Git(environment, new Address(request.requiredText(kind)), folder, location)
                    .checkOut(
                            pinned.or(() -> request.text("revision")).orElse("HEAD"),
                            pinned.isPresent()
                                    ? "check the address; if the locked commit is gone, remove the package from "
                                            + PackageLock.FILE
                                    : "check the address, and name a branch, a tag or a commit id as the revision");
            locked = DbtYaml.with(locked, "revision", commit);
            delete(folder.resolve(".git"));
            folder = folder.resolve(request.text("subdirectory").orElse("")).normalize();
        } else if (!kind.equals("local")) {
            requireArchives.run();
            Tarballs.unpack(
                    new Downloads(environment)
                            .read(
                                    release.map(Hub.Release::tarball)
                                            .orElseGet(() -> new Address(request.requiredText(kind))),
                                    location),
                    folder,
                    location);
            locked = release.isEmpty()
                    ? locked
                    : DbtYaml.with(locked, "version", release.get().version());
        }
        String shown = PackageLock.withoutSecrets(locked).requiredText(kind);
        if (!Files.isRegularFile(folder.resolve(DbtPackage.DESCRIPTOR))
                || !(kind.equals("local") || folder.startsWith(staging))) {
            throw new WarehouseException(
                    location,
                    "the package " + shown + " has no " + DbtPackage.DESCRIPTOR,
                    "check its path, or its subdirectory");
        }
        var contents = new DbtPackage(folder, shown.replaceFirst("/*$", "/"), text -> text);
        if (!contents.name().matches("\\w+")) {
            throw contents.settings().invalid("name", "use letters, digits and _");
        }
        var one = new Fetched(contents, new Mapping(location, locked.entries()));
        fetched.put(key, one);
        return one;
    }

    private void replace(Path target, Path staging, Collection<Fetched> all) throws IOException {
        for (Fetched one : all) {
            if (one.locked().keys().contains("local")
                    && one.contents().directory().toRealPath().startsWith(target.toRealPath())) {
                throw new WarehouseException(
                        one.locked().location(),
                        "this local package lies in the folder that deps fills",
                        "move it out of " + target.getFileName());
            }
        }
        if (directory.toRealPath().startsWith(target.toRealPath())) {
            throw new WarehouseException(
                    Location.of(DbtPackage.DESCRIPTOR),
                    "packages-install-path holds the project itself",
                    "name a folder of its own");
        }
        try (Stream<Path> present = Files.list(target)) {
            for (Path old : present.filter(folder ->
                            Files.isSymbolicLink(folder) || Files.exists(folder.resolve(DbtPackage.DESCRIPTOR)))
                    .toList()) {
                delete(old);
            }
        }
        for (Fetched one : all) {
            Path folder = one.contents().directory();
            if (folder.startsWith(staging)) {
                Files.move(folder, target.resolve(one.contents().name()));
            } else {
                // A link, since the project often lies inside the package, and so that an edit needs no second install.
                Files.createSymbolicLink(target.resolve(one.contents().name()), folder);
            }
            log.info("Installed " + one.contents().name()
                    + one.locked()
                            .text("version")
                            .or(() -> one.locked().text("revision"))
                            .map(" "::concat)
                            .orElse(""));
        }
    }

    /** Follows no link. */
    private static void delete(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
