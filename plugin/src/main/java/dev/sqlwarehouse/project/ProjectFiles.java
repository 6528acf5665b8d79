package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.value.Mapping;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Everything in a project's directory, in path order, then in its packages. Seeds are listed, not read. */
public record ProjectFiles(
        List<TextFile> models,
        List<TextFile> snapshots,
        List<TextFile> tests,
        List<TextFile> macros,
        Map<String, Path> seeds,
        List<Mapping> yaml,
        Set<String> folders) {

    private static final Map<String, String> EXTENSION_BY_FOLDER =
            Map.of("models", "sql", "snapshots", "sql", "tests", "sql", "macros", "ftl", "seeds", "csv");

    public static ProjectFiles load(ProjectSource source, Problems problems) {
        ProjectSource.Listing listing = source.list();
        var files = new ProjectFiles(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new LinkedHashMap<>(),
                new ArrayList<>(),
                listing.folders());
        listing.files().forEach(path -> problems.check(() -> files.add(path, source, problems)));
        return files;
    }

    private void add(String path, ProjectSource source, Problems problems) {
        String place = ModelPackage.joined(path);
        String folder = place.contains("/") ? place.substring(0, place.indexOf('/')) : "";
        String extension = path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        if (extension.equals("yml") || extension.equals("yaml")) {
            yaml.addAll(YamlReader.documents(source.read(path)));
        } else if (extension.equals(EXTENSION_BY_FOLDER.get(folder))) {
            switch (folder) {
                case "models" -> models.add(source.read(path));
                case "snapshots" -> snapshots.add(source.read(path));
                case "tests" -> tests.add(source.read(path));
                case "macros" -> macros.add(source.read(path));
                default -> seeds.put(path, source.locate(path));
            }
        } else if (extension.equals("sql")
                || (folder.equals("seeds") && Set.of("tsv", "xlsx", "xls").contains(extension))) {
            problems.warn(path + " is not read: SQL belongs in models/, snapshots/ or tests/, macros in macros/*.ftl,"
                    + " and seeds in seeds/*.csv");
        }
    }
}
