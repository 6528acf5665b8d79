package dev.sqlwarehouse.app.dev;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.ProjectDirectory;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.Utf8Paths;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the files of a project that compiling may read, each with what tells that it has been saved. */
record FileStamps(Map<String, Stamp> files, List<Path> folders) {
    private static final Set<String> ENDINGS =
            Set.of("sql", "ftl", "yml", "yaml", "csv", "md", "py", "jinja", "j2", "txt");
    /** These are the folders that tools leave in a dbt project. */
    private static final Set<String> OUTPUT = Set.of("target", "logs", "node_modules");

    /** {@code identity} changes where an editor replaces the file. */
    record Stamp(
            Path file,
            FileTime modified,
            long size,
            @Nullable Object identity) {}

    static FileStamps of(Path directory) {
        var stamps = new FileStamps(new HashMap<>(), new ArrayList<>());
        try {
            Files.walkFileTree(
                    directory, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                        @Override
                        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                            if (!folder.equals(directory)
                                    && (ProjectDirectory.isHidden(folder)
                                            || OUTPUT.contains(
                                                    directory.relativize(folder).toString())
                                            || Files.exists(folder.resolve("pyvenv.cfg")))) {
                                return FileVisitResult.SKIP_SUBTREE;
                            }
                            stamps.folders.add(folder);
                            return FileVisitResult.CONTINUE;
                        }

                        @Override
                        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                            String name = file.getFileName().toString();
                            if (!ProjectDirectory.isHidden(file)
                                    && ENDINGS.contains(name.substring(name.lastIndexOf('.') + 1)
                                            .toLowerCase(Locale.ROOT))) {
                                stamps.files.put(
                                        Utf8Paths.text(directory.relativize(file)),
                                        new Stamp(
                                                file,
                                                attributes.lastModifiedTime(),
                                                attributes.size(),
                                                attributes.fileKey()));
                            }
                            return FileVisitResult.CONTINUE;
                        }

                        // It has just gone, or compiling will say why it cannot be read.
                        @Override
                        public FileVisitResult visitFileFailed(Path file, IOException failure) {
                            return FileVisitResult.CONTINUE;
                        }
                    });
        } catch (IOException unreadable) {
            throw new WarehouseException("cannot list " + directory + ": " + unreadable, "");
        }
        return stamps;
    }

    /** Returns the paths that are new, gone or saved. */
    Set<String> changedSince(FileStamps earlier) {
        return Stream.concat(files.keySet().stream(), earlier.files.keySet().stream())
                .filter(path -> !Objects.equals(files.get(path), earlier.files.get(path)))
                .collect(toCollection(TreeSet::new));
    }

    TextFile read(String path) {
        return TextFile.read(requireNonNull(files.get(path)).file(), path);
    }
}
