package dev.sqlwarehouse.ingest.files;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.project.Utf8Paths;
import dev.sqlwarehouse.project.pipe.PathPattern;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads local files. One inside the project is named relative to it, so that a moved project reloads nothing. */
final class FolderStore implements FileStore {
    private static final String ASIDE = ".purging-";
    private static final Pattern SET_ASIDE =
            Pattern.compile("(?s)(.*/|)" + Pattern.quote(ASIDE) + "\\p{XDigit}{8}-([^/]+)");

    private final Path base;
    private final PathPattern pattern;

    FolderStore(Path base, PathPattern pattern) {
        this.base = base.toAbsolutePath().normalize();
        this.pattern = pattern;
    }

    @Override
    public List<Listed> list() throws IOException {
        Path folder = Utf8Paths.resolve(base, pattern.folder()).normalize();
        if (pattern.prefix().equals(pattern.text()) && Files.isDirectory(Utf8Paths.resolve(base, pattern.text()))) {
            throw new IOException("it is a folder; write " + pattern.text() + "/*");
        }
        var names = new FileNames(pattern);
        List<Listed> files = new ArrayList<>();
        Map<Path, Path> leftAside = new HashMap<>();
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), pattern.depth(), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                boolean hidden = !directory.equals(folder)
                        && names.isHidden(directory.getFileName().toString());
                return hidden ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                String path = pattern.folder() + Utf8Paths.text(folder.relativize(file));
                Matcher aside = SET_ASIDE.matcher(path);
                if (aside.matches()) {
                    if (names.test(aside.group(1) + aside.group(2))) {
                        leftAside.put(file, Utf8Paths.resolve(requireNonNull(file.getParent()), aside.group(2)));
                    }
                } else if (attributes.isRegularFile() && names.test(path)) {
                    files.add(listed(file, attributes));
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
        // A run died while it purged these, and may not have loaded them.
        for (Map.Entry<Path, Path> left : leftAside.entrySet()) {
            if (putBack(left.getKey(), left.getValue())) {
                files.add(listed(left.getValue(), Files.readAttributes(left.getValue(), BasicFileAttributes.class)));
            }
        }
        files.sort(Comparator.comparing(Listed::origin));
        return files;
    }

    private Listed listed(Path file, BasicFileAttributes attributes) {
        return new Listed(
                Utf8Paths.text(file.startsWith(base) ? base.relativize(file) : file),
                attributes.size(),
                attributes.lastModifiedTime().toInstant(),
                stamp(attributes));
    }

    private Path pathOf(String origin) {
        return Utf8Paths.resolve(base, origin);
    }

    private static String stamp(BasicFileAttributes attributes) {
        return attributes.size() + " " + attributes.lastModifiedTime();
    }

    @Override
    public Optional<Path> fetch(Listed file) throws IOException {
        Utf8Paths.requireReadable(file.origin());
        // Messages would show this name as question marks, so nobody could tell which file had landed or was purged.
        if (!Utf8Paths.isLegible(pathOf(file.origin()))) {
            throw new WarehouseException(
                    Location.of(file.origin()),
                    "the file's name cannot be read in this locale",
                    "run Maven in a UTF-8 locale, as with LC_ALL=C.UTF-8");
        }
        return heldStill(file) ? Optional.of(pathOf(file.origin())) : Optional.empty();
    }

    @Override
    public boolean heldStill(Listed file) throws IOException {
        try {
            return stamp(Files.readAttributes(pathOf(file.origin()), BasicFileAttributes.class))
                    .equals(file.stamp());
        } catch (NoSuchFileException gone) {
            return false;
        }
    }

    @Override
    public boolean lacks(String origin) {
        return !origin.startsWith("s3://") && Files.notExists(pathOf(origin));
    }

    /** A writer may replace the file between a check and a delete, so it is first taken off its name, and checked there. */
    @Override
    public boolean delete(Listed file, String version) throws IOException {
        Path path = pathOf(file.origin());
        if (!heldStill(file)) {
            return Files.notExists(path);
        }
        String unique = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        Path aside = Utf8Paths.resolve(
                requireNonNull(path.getParent()),
                ASIDE + unique + "-" + Utf8Paths.text(requireNonNull(path.getFileName())));
        Files.move(path, aside, StandardCopyOption.ATOMIC_MOVE);
        if (FileVersion.against(version, aside).whole().equals(version)) {
            Files.delete(aside);
            return true;
        }
        putBack(aside, path);
        return false;
    }

    /** Where a newer file has taken the name, this one waits until that has been purged. */
    private static boolean putBack(Path aside, Path path) throws IOException {
        try {
            Files.move(aside, path);
            return true;
        } catch (FileAlreadyExistsException | NoSuchFileException notNow) {
            return false;
        }
    }

    @Override
    public void close() {}
}
