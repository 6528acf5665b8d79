package dev.sqlwarehouse.project;

import static java.util.stream.Collectors.groupingBy;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.value.Mapping;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Holds everything in a project's directory, in path order, then in its packages. Seeds are listed, not read. */
public record ProjectFiles(
        List<TextFile> models,
        List<TextFile> snapshots,
        List<TextFile> tests,
        List<TextFile> macros,
        Map<String, Path> seeds,
        List<Mapping> yaml,
        Set<String> folders) {

    private static final Map<String, Kind> SQL_BY_FOLDER =
            Map.of("models", Kind.MODEL, "snapshots", Kind.SNAPSHOT, "tests", Kind.TEST);

    private enum Kind {
        MODEL,
        SNAPSHOT,
        TEST,
        MACRO,
        SEED,
        YAML,
        MISPLACED,
        OTHER
    }

    public static ProjectFiles load(ProjectSource source, Problems problems) {
        ProjectSource.Listing listing = source.list();
        Map<Kind, List<String>> paths = listing.files().stream().collect(groupingBy(ProjectFiles::kindOf));
        Function<Kind, List<String>> of =
                kind -> problems.attemptEach(paths.getOrDefault(kind, List.of()), Utf8Paths::requireReadable);
        of.apply(Kind.MISPLACED)
                .forEach(path -> problems.warn(path + " is not read: SQL belongs in models/, snapshots/ or tests/,"
                        + " macros in macros/*.ftl, and seeds in seeds/*.csv"));
        Map<String, Path> seeds = new LinkedHashMap<>();
        of.apply(Kind.SEED).forEach(path -> seeds.put(path, source.locate(path)));
        return new ProjectFiles(
                problems.attemptEach(of.apply(Kind.MODEL), source::read),
                problems.attemptEach(of.apply(Kind.SNAPSHOT), source::read),
                problems.attemptEach(of.apply(Kind.TEST), source::read),
                problems.attemptEach(of.apply(Kind.MACRO), source::read),
                seeds,
                problems.attemptEach(of.apply(Kind.YAML), path -> YamlReader.documents(source.read(path))).stream()
                        .flatMap(List::stream)
                        .toList(),
                listing.folders());
    }

    private static Kind kindOf(String path) {
        String place = ModelPackage.joined(path);
        String folder = place.contains("/") ? place.substring(0, place.indexOf('/')) : "";
        String name = path.toLowerCase(Locale.ROOT);
        return switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "yml", "yaml" -> Kind.YAML;
            case "sql" -> SQL_BY_FOLDER.getOrDefault(folder, Kind.MISPLACED);
            case "ftl" ->
                folder.equals("macros")
                        ? Kind.MACRO
                        : name.endsWith(".sql.ftl") ? SQL_BY_FOLDER.getOrDefault(folder, Kind.OTHER) : Kind.OTHER;
            case "csv" -> folder.equals("seeds") ? Kind.SEED : Kind.OTHER;
            case "tsv", "xlsx", "xls" -> folder.equals("seeds") ? Kind.MISPLACED : Kind.OTHER;
            default -> Kind.OTHER;
        };
    }
}
