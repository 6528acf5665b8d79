package dev.sqlwarehouse.dbt.deps;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.modules.PyJson;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Provides dbt's package hub, or the one that {@code DBT_PACKAGE_HUB_URL} names. */
final class Hub {
    /** Holds a version of a package, with the address of its archive. */
    record Release(String version, Address tarball) {}

    private final String url;
    private final Map<String, Mapping> listings = new HashMap<>();

    private final Downloads downloads;

    Hub(Map<String, String> environment) {
        downloads = new Downloads(environment);
        url = environment
                .getOrDefault("DBT_PACKAGE_HUB_URL", "https://hub.getdbt.com")
                .replaceFirst("/+$", "");
    }

    /**
     * Returns the {@code locked} version if it meets all the requests, and otherwise the newest that does, by preference one for this version of dbt. Refuses a locked one
     * that the hub has lost.
     */
    Release pick(List<Mapping> requests, Optional<String> locked) {
        Mapping first = requests.get(0);
        String name = first.requiredText("package");
        if (!name.matches("[\\w-]+/[\\w-][\\w.-]*")) {
            throw first.invalid("package", "write OWNER/NAME");
        }
        Mapping versions = listings.computeIfAbsent(name, unused -> listing(name, first.location()))
                .mapping("versions");
        List<Value> bounds = requests.stream()
                .flatMap(request ->
                        request.get("version").orElseThrow(() -> request.missing("version")).asList().stream())
                .toList();
        boolean early = requests.stream()
                        .anyMatch(request -> request.flag("install_prerelease")
                                .or(() -> request.flag("install-prerelease"))
                                .orElse(false))
                || bounds.stream().anyMatch(bound -> bound.canonical().matches(".*[a-z].*"));
        Predicate<String> fits = written -> Version.parse(written)
                .filter(version -> (early || version.prerelease().isEmpty())
                        && bounds.stream().allMatch(version::meets))
                .isPresent();
        Optional<String> kept = locked.filter(fits);
        if (kept.isPresent() && !versions.keys().contains(kept.get())) {
            throw new WarehouseException(
                    first.location(),
                    PackageLock.FILE + " holds " + name + " at " + kept.get() + ", which the hub no longer has",
                    "to take another version, remove the package from " + PackageLock.FILE);
        }
        String chosen = kept.or(() -> versions.keys().stream()
                        .filter(fits)
                        .max(Comparator.comparing((String written) -> suitsDbt(versions.mapping(written)))
                                .thenComparing(written -> Version.parse(written).orElseThrow())))
                .orElseThrow(() -> new WarehouseException(
                        first.location(),
                        "no version of " + name + " meets "
                                + bounds.stream()
                                        .map(bound -> bound.canonical() + " (" + bound.location() + ")")
                                        .collect(joining(" and ")),
                        "widen one of these"));
        return new Release(
                chosen,
                new Address(versions.mapping(chosen).mapping("downloads").requiredText("tarball")));
    }

    private Mapping listing(String name, Location location) {
        String json = new String(
                downloads.read(new Address(url + "/api/v1/" + name + ".json"), location), StandardCharsets.UTF_8);
        return PyValues.toValue(
                        PyJson.read(json)
                                .filter(PyDict.class::isInstance)
                                .orElseThrow(() -> new WarehouseException(
                                        location,
                                        "the hub's answer for " + name + " is not JSON",
                                        "check DBT_PACKAGE_HUB_URL and any proxy")),
                        location)
                .asMapping(name);
    }

    private static boolean suitsDbt(Mapping release) {
        Version dbt = Version.parse(NodeEntries.DBT_VERSION).orElseThrow();
        return release.list("require_dbt_version").stream()
                .flatMap(bounds -> Stream.of(bounds.canonical().split(",", -1)))
                .allMatch(bound -> new Problems()
                        .attempt(() -> dbt.meets(Value.Scalar.ofText(Location.NONE, bound)))
                        .orElse(true));
    }
}
