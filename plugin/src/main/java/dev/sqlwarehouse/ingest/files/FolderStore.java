package dev.sqlwarehouse.ingest.files;

import dev.sqlwarehouse.project.pipe.PathPattern;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Files on this machine. One inside the project is named relative to it, so that a moved project reloads nothing. */
final class FolderStore implements FileStore {
    private final Path base;
    private final PathPattern pattern;

    FolderStore(Path base, PathPattern pattern) {
        this.base = base.toAbsolutePath().normalize();
        this.pattern = pattern;
    }

    @Override
    public List<Listed> list() throws IOException {
        Path folder = base.resolve(pattern.folder()).normalize();
        if (pattern.prefix().equals(pattern.text()) && Files.isDirectory(base.resolve(pattern.text()))) {
            throw new IOException("it is a folder; write " + pattern.text() + "/*");
        }
        var names = new FileNames(pattern);
        List<Listed> files = new ArrayList<>();
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), pattern.depth(), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                boolean hidden = !directory.equals(folder)
                        && names.isHidden(directory.getFileName().toString());
                return hidden ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && names.test(pattern.folder() + slashed(folder.relativize(file)))) {
                    String origin = slashed(file.startsWith(base) ? base.relativize(file) : file);
                    files.add(new Listed(
                            origin,
                            attributes.size(),
                            attributes.lastModifiedTime().toInstant(),
                            stamp(attributes)));
                }
                return FileVisitResult.CONTINUE;
            }

            // Writers rename files at any time, and the folder itself may appear only with the first of them.
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                if (failure instanceof NoSuchFileException) {
                    return FileVisitResult.CONTINUE;
                }
                throw failure;
            }
        });
        files.sort(Comparator.comparing(Listed::origin));
        return files;
    }

    private static String slashed(Path path) {
        return path.toString().replace(File.separatorChar, '/');
    }

    private static String stamp(BasicFileAttributes attributes) {
        return attributes.size() + " " + attributes.lastModifiedTime();
    }

    @Override
    public Optional<Path> fetch(Listed file) throws IOException {
        return heldStill(file) ? Optional.of(base.resolve(file.origin())) : Optional.empty();
    }

    @Override
    public boolean heldStill(Listed file) throws IOException {
        try {
            return stamp(Files.readAttributes(base.resolve(file.origin()), BasicFileAttributes.class))
                    .equals(file.stamp());
        } catch (NoSuchFileException gone) {
            return false;
        }
    }

    @Override
    public boolean delete(Listed file) throws IOException {
        Path path = base.resolve(file.origin());
        return heldStill(file) ? Files.deleteIfExists(path) : Files.notExists(path);
    }

    @Override
    public void close() {}
}
