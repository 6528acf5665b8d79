package dev.sqlwarehouse.report.rows;

import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.project.Utf8Paths;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes a file under a hidden name, and gives it its own only when it is whole. */
public final class WholeFile implements AutoCloseable {
    private final Path file;
    private final Path partial;

    public WholeFile(Path file) throws IOException {
        this.file = file.toAbsolutePath();
        Files.createDirectories(requireNonNull(this.file.getParent()));
        // The name is always the same, so that the next attempt takes the place of what a killed one left.
        this.partial = hiddenBeside(this.file, "partial");
    }

    static Path hiddenBeside(Path file, String ending) {
        return Utf8Paths.resolve(
                requireNonNull(file.getParent()),
                "." + Utf8Paths.text(requireNonNull(file.getFileName())) + "." + ending);
    }

    public Path partial() {
        return partial;
    }

    /** The bytes are forced to the disk first, since a crash could otherwise leave the name on an empty file. */
    public void finish() throws IOException {
        try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
            written.force(false);
        }
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(partial);
    }
}
