package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Represents a folder that only its owner may read. It is made when it is first needed, and closing deletes it. */
public final class TemporaryFolder implements AutoCloseable {
    private @Nullable Path folder;

    public Path resolve(String name) {
        try {
            folder = folder == null ? Files.createTempDirectory("warehouse") : folder;
            return folder.resolve(name);
        } catch (IOException failure) {
            throw new WarehouseException(
                    "cannot make a temporary folder: " + failure, "set java.io.tmpdir to a folder that can be written");
        }
    }

    /** Returns a file with this content, which only its owner may read. */
    public Path write(String name, byte[] content) {
        Path file = resolve(name);
        try {
            if (!Files.exists(file)
                    && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            }
            return Files.exists(file) && Arrays.equals(Files.readAllBytes(file), content)
                    ? file
                    : Files.write(file, content);
        } catch (IOException failure) {
            throw new WarehouseException(
                    "cannot write " + file + ": " + failure, "set java.io.tmpdir to a folder that can be written");
        }
    }

    @Override
    public void close() {
        if (folder != null) {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
