package dev.sqlwarehouse.ingest.files;

import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.libraries.Libraries;
import dev.sqlwarehouse.libraries.Library;
import dev.sqlwarehouse.project.pipe.FileInput;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Represents the folder or bucket of one pipe. */
public interface FileStore extends AutoCloseable {
    /**
     * Describes a file as a listing showed it.
     *
     * @param origin its name in landed rows and messages
     * @param stamp differs after the file is written to
     */
    record Listed(String origin, long size, Instant modified, String stamp) {}

    static FileStore of(
            FileInput input,
            Path baseDirectory,
            Map<String, String> environment,
            Secrets secrets,
            Libraries libraries) {
        if (input.bucket().isEmpty()) {
            return new FolderStore(baseDirectory, input.path());
        }
        libraries.require(Library.S3);
        return BucketLogin.open(input, input.bucket().get(), environment, secrets);
    }

    /** The JDK's own failures give only a path as their message, and the cause as their class. */
    static String describe(IOException failure) {
        return failure.getClass() == IOException.class ? String.valueOf(failure.getMessage()) : failure.toString();
    }

    /** Returns the files that match, in the order of their names, less those whose names mark them as unfinished. */
    List<Listed> list() throws IOException;

    /** Returns a local path to the content, which holds until the next call. The result is empty if the file is no longer as listed. */
    Optional<Path> fetch(Listed file) throws IOException;

    /** Returns whether what {@link #fetch} gave has stayed the same since. */
    boolean heldStill(Listed file) throws IOException;

    /** Returns whether the file of this name is known to be gone. That of another store never is. */
    boolean lacks(String origin) throws IOException;

    /** Returns false, and keeps the file, if it is no longer as listed or no longer has the content of this version. */
    boolean delete(Listed file, String version) throws IOException;

    @Override
    void close() throws IOException;
}
