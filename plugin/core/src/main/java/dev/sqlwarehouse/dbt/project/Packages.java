package dev.sqlwarehouse.dbt.project;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Holds the user's project and the packages that are installed for it. {@code given} vars beat those in their files. */
public record Packages(DbtPackage root, List<DbtPackage> installed, Mapping rootVars, Mapping given) {
    /** The project's own comes last, as its hooks do. */
    public List<DbtPackage> all() {
        return Stream.concat(installed.stream(), Stream.of(root)).toList();
    }

    public DbtPackage owning(String path) {
        return installed.stream()
                .filter(one -> path.startsWith(one.prefix()))
                .findFirst()
                .orElse(root);
    }

    public Optional<DbtPackage> named(String name) {
        return all().stream().filter(one -> one.name().equals(name)).findFirst();
    }

    public Packages withVars(Mapping more) {
        return new Packages(root, installed, rootVars, given.overriddenBy(more));
    }

    /** Returns a var as a package's nodes see it. It may be null, which is not the same as absent. */
    public Optional<Value> var(String name, DbtPackage reader) {
        return layers(reader)
                .flatMap(vars -> Stream.ofNullable(vars.entries().get(name)))
                .findFirst()
                .map(Mapping.Entry::value);
    }

    public Mapping vars(DbtPackage reader) {
        return layers(reader)
                .reduce((nearer, farther) -> farther.overriddenBy(nearer))
                .orElseThrow();
    }

    /** Returns each var with the list of its values, in whichever packages see it. */
    public Mapping everyValue() {
        Map<String, Map<String, Value>> values = new TreeMap<>();
        all().forEach(reader -> vars(reader)
                .entries()
                .forEach((name, entry) -> values.computeIfAbsent(name, unused -> new TreeMap<>())
                        .put(entry.value().canonical(), entry.value())));
        Map<String, Mapping.Entry> entries = new LinkedHashMap<>();
        values.forEach((name, all) -> entries.put(
                name, new Mapping.Entry(Location.NONE, DbtYaml.list(Location.NONE, List.copyOf(all.values())))));
        return new Mapping(Location.NONE, entries);
    }

    private Stream<Mapping> layers(DbtPackage reader) {
        Mapping own = reader.settings().mapping("vars");
        return Stream.of(given, scoped(rootVars, reader), rootVars, scoped(own, reader), own);
    }

    private static Mapping scoped(Mapping vars, DbtPackage reader) {
        return vars.get(reader.name()).orElse(null) instanceof Mapping own ? own : Mapping.empty(Location.NONE);
    }

    /** Returns what the user's project sets for a package's node, which beats what the package does. */
    public Mapping overrides(DbtPackage owner, List<String> fqn, String... keys) {
        return owner.equals(root) ? Mapping.empty(Location.NONE) : root.defaults(fqn, keys);
    }

    /** Returns whether this part of a name is quoted, and so keeps its letter case. */
    public boolean quotes(String part) {
        return root.settings().mapping("quoting").flag(part).orElse(true);
    }
}
