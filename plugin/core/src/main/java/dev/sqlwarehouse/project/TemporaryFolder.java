package dev.sqlwarehouse.project;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    @Override
    public void close() {
        if (folder != null) {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
