package dev.sqlwarehouse.project;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a project on disk, with the packages that have been unpacked for it. */
public final class ProjectDirectory implements ProjectSource {
    private final Path directory;
    private final List<ModelPackage> packages;

    private final Map<String, Path> found = new TreeMap<>();

    public ProjectDirectory(Path directory, List<ModelPackage> packages) {
        this.directory = directory;
        this.packages = packages;
    }

    @Override
    public Listing list() {
        Set<String> folders = new HashSet<>();
        List<String> files = new ArrayList<>(walk(folders));
        for (ModelPackage each : packages) {
            for (String path : each.files().keySet()) {
                files.add(path);
                String joined = ModelPackage.joined(path);
                for (int end = joined.indexOf('/'); end >= 0; end = joined.indexOf('/', end + 1)) {
                    folders.add(joined.substring(0, end));
                }
            }
        }
        return new Listing(files, folders);
    }

    @Override
    public TextFile read(String path) {
        return TextFile.read(locate(path), path);
    }

    @Override
    public Path locate(String path) {
        return packages.stream()
                .flatMap(each -> Stream.ofNullable(each.files().get(path)))
                .findFirst()
                .orElseGet(() -> requireNonNull(found.get(path), path));
    }

    @Override
    public Optional<String> include(String path) throws IOException {
        Path file = Utf8Paths.resolve(directory, path);
        return Files.isRegularFile(file) && file.toRealPath().startsWith(directory.toRealPath())
                ? Optional.of(new String(Files.readAllBytes(file), StandardCharsets.UTF_8))
                : Optional.empty();
    }

    private Set<String> walk(Set<String> folders) {
        found.clear();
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
        return found.keySet();
    }

    /** Editors and Excel leave such files beside the ones that they have open. */
    public static boolean isHidden(Path path) {
        String name = path.getFileName().toString();
        return name.startsWith(".") || name.startsWith("~$");
    }

    private String relative(Path file) {
        return Utf8Paths.text(directory.relativize(file));
    }
}
