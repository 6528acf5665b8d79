package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Everything in a project's directory, in path order, then in its packages. Seeds are listed, not read. */
public record ProjectFiles(
        Path directory,
        List<TextFile> models,
        List<TextFile> snapshots,
        List<TextFile> tests,
        List<TextFile> macros,
        Map<String, Path> seeds,
        List<Mapping> yaml,
        Set<String> folders) {

    private static final Map<String, String> EXTENSION_BY_FOLDER =
            Map.of("models", "sql", "snapshots", "sql", "tests", "sql", "macros", "ftl", "seeds", "csv");

    public static ProjectFiles load(Path directory, List<ModelPackage> packages, Problems problems, Log log) {
        var files = new ProjectFiles(
                directory,
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new LinkedHashMap<>(),
                new ArrayList<>(),
                new HashSet<>());
        files.list().forEach((path, file) -> problems.check(() -> files.add(path, file, log)));
        packages.forEach(each -> each.files().forEach((path, file) -> {
            files.addFoldersAbove(ModelPackage.joined(path));
            problems.check(() -> files.add(path, file, log));
        }));
        return files;
    }

    private void addFoldersAbove(String path) {
        for (int end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
            folders.add(path.substring(0, end));
        }
    }

    private void add(String path, Path file, Log log) {
        String place = ModelPackage.joined(path);
        String folder = place.contains("/") ? place.substring(0, place.indexOf('/')) : "";
        String extension = path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        if (extension.equals("yml") || extension.equals("yaml")) {
            yaml.addAll(YamlReader.documents(TextFile.read(file, path)));
        } else if (extension.equals(EXTENSION_BY_FOLDER.get(folder))) {
            switch (folder) {
                case "models" -> models.add(TextFile.read(file, path));
                case "snapshots" -> snapshots.add(TextFile.read(file, path));
                case "tests" -> tests.add(TextFile.read(file, path));
                case "macros" -> macros.add(TextFile.read(file, path));
                default -> seeds.put(path, file);
            }
        } else if (extension.equals("sql")
                || (folder.equals("seeds") && Set.of("tsv", "xlsx", "xls").contains(extension))) {
            log.warn(path + " is not read: SQL belongs in models/, snapshots/ or tests/, macros in macros/*.ftl,"
                    + " and seeds in seeds/*.csv");
        }
    }

    private Map<String, Path> list() {
        Map<String, Path> found = new TreeMap<>();
        try {
            Files.walkFileTree(
                    directory, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                        @Override
                        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                            if (!folder.equals(directory) && isHidden(folder)) {
                                return FileVisitResult.SKIP_SUBTREE;
                            }
                            folders.add(relative(folder));
                            return FileVisitResult.CONTINUE;
                        }

                        @Override
                        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                            if (!isHidden(file)) {
                                found.put(relative(file), file);
                            }
                            return FileVisitResult.CONTINUE;
                        }
                    });
        } catch (IOException unreadable) {
            throw new WarehouseException("cannot list " + directory + ": " + unreadable, "");
        }
        return found;
    }

    // Editors and Excel leave such files beside the ones that they have open.
    private static boolean isHidden(Path path) {
        String name = path.getFileName().toString();
        return name.startsWith(".") || name.startsWith("~$");
    }

    private String relative(Path file) {
        return directory.relativize(file).toString().replace(File.separatorChar, '/');
    }
}
