package dev.sqlwarehouse.engine.duckdb;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Hands rows on through two temporary files, so that one is read on another core while the next is written. */
final class PartRelay implements AutoCloseable {
    /** Takes a file that is whole. */
    interface Reader {
        void read(Path part) throws IOException;
    }

    private final Reader reader;
    private final List<Path> parts = new ArrayList<>();
    private CompletableFuture<Void> reading = CompletableFuture.completedFuture(null);
    private int handed;

    PartRelay(Reader reader) {
        this.reader = reader;
    }

    /** Returns the file to write now. It holds an earlier part, or nothing. */
    Path open() throws IOException {
        if (parts.size() <= handed % 2) {
            parts.add(Files.createTempFile("warehouse-rows", ".csv"));
        }
        return parts.get(handed % 2);
    }

    void handOn() throws IOException {
        Path part = open();
        await();
        handed++;
        reading = CompletableFuture.runAsync(
                () -> {
                    try {
                        reader.read(part);
                    } catch (IOException failure) {
                        throw new UncheckedIOException(failure);
                    }
                },
                task -> new Thread(task, "warehouse-part").start());
    }

    /** Returns once all that was written has been read, and throws what the reader threw. */
    void await() throws IOException {
        try {
            reading.join();
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof UncheckedIOException unreadable) {
                throw unreadable.getCause();
            }
            throw failure.getCause() instanceof RuntimeException refusal ? refusal : failure;
        }
    }

    @Override
    public void close() throws IOException {
        // The reader's connection must be idle before the caller rolls back.
        reading.exceptionally(failure -> null).join();
        for (Path part : parts) {
            Files.deleteIfExists(part);
        }
    }
}
