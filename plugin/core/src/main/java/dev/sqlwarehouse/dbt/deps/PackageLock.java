package dev.sqlwarehouse.dbt.deps;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.dbt.project.DbtYaml;
import dev.sqlwarehouse.dbt.project.Digests;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.YamlWriter;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.modules.PyJson;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds {@code package-lock.yml}, as dbt writes it. {@code hash} is that of the packages which are asked for now. */
record PackageLock(Path file, Mapping written, String hash) {
    static final String FILE = "package-lock.yml";

    /** {@code requests} are the project's own entries, each as it is written and as it is rendered. */
    static PackageLock read(Path directory, List<Mapping> requests, UnaryOperator<Mapping> render) {
        String described = requests.stream()
                .map(request -> new PyJson(true, -1).write(asDbtHoldsIt(request, render.apply(request))))
                .sorted()
                .collect(joining("\n"));
        return new PackageLock(
                directory.resolve(FILE), DbtYaml.read(directory.resolve(FILE), FILE), Digests.sha1(described));
    }

    // dbt hashes its own record of each entry, so the two tools agree on when a lock is out of date.
    private static Py asDbtHoldsIt(Mapping written, Mapping rendered) {
        PyDict all = new PyDict().with("unrendered", PyValues.of(written));
        if (written.keys().contains("git")) {
            Stream.of("revision", "subdirectory", "warn-unpinned").forEach(key -> all.with(key, Py.none()));
        } else if (written.keys().contains("package")) {
            all.with("install_prerelease", Py.of(false));
        }
        rendered.entries().forEach((key, entry) -> all.with(key, PyValues.of(entry.value())));
        return all;
    }

    boolean isCurrent() {
        return written.text("sha1_hash")
                .filter(List.of(hash, hashForNoOtherTool())::contains)
                .isPresent();
    }

    // dbt installs from a lock that it takes for current, and would miss the logins that this one leaves out.
    private String hashForNoOtherTool() {
        return Digests.sha1(hash);
    }

    /** Returns the entry without any secret that is written out in its address. */
    static Mapping withoutSecrets(Mapping entry) {
        Mapping shown = entry;
        for (String kind : List.of("git", "tarball")) {
            shown = entry.get(kind).isEmpty()
                    ? shown
                    : DbtYaml.with(shown, kind, new Address(entry.requiredText(kind)).toString());
        }
        return shown;
    }

    /** Returns the value of {@code key} in its entry for the same package. */
    Optional<String> pinned(Mapping request, String key) {
        return written.mappings("packages").stream()
                .filter(entry -> PackageInstaller.identity(withoutSecrets(entry))
                        .equals(PackageInstaller.identity(withoutSecrets(request))))
                .findFirst()
                .flatMap(entry -> entry.text(key));
    }

    void write(List<Mapping> installed) throws IOException {
        List<Mapping> shown =
                installed.stream().map(PackageLock::withoutSecrets).toList();
        Mapping lock = DbtYaml.with(
                Mapping.empty(Location.NONE).with("packages", DbtYaml.list(Location.NONE, shown)),
                "sha1_hash",
                contentOf(shown).equals(contentOf(installed)) ? hash : hashForNoOtherTool());
        List<Mapping> before = written.mappings("packages").stream()
                .map(PackageLock::withoutSecrets)
                .toList();
        if (!isCurrent() || !contentOf(shown).equals(contentOf(before))) {
            Files.writeString(file, YamlWriter.write(lock, true));
        }
    }

    private static Set<String> contentOf(List<Mapping> entries) {
        return entries.stream()
                .map(entry -> DbtYaml.without(entry, "name", "warn-unpinned").canonical())
                .collect(Collectors.toSet());
    }
}
