package dev.sqlwarehouse.ingest;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps a file that only its owner may read, for content that has to be read more than once. */
public final class TemporaryCopy implements AutoCloseable {
    private final Path path = Files.createTempFile("warehouse-pipe", ".tmp");

    public TemporaryCopy() throws IOException {}

    /** Replaces what it held. */
    public Path fill(InputStream content) throws IOException {
        try (OutputStream copy = Files.newOutputStream(path)) {
            content.transferTo(copy);
        }
        return path;
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(path);
    }
}
