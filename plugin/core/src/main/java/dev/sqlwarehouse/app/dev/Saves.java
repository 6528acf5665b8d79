package dev.sqlwarehouse.app.dev;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Waits for files to be saved. Events only wake it, since some file systems send none; the files themselves tell. */
final class Saves implements AutoCloseable {
    private static final long LONGEST_SLEEP_MILLIS = 500;
    /** An editor's save is several events, between which the file may be absent or half written. */
    private static final long QUIET_MILLIS = 15;

    private static final int MOST_BURSTS = 30;

    private final Path directory;
    private final WatchService events;
    private final Set<Path> watched = new HashSet<>();

    Saves(Path directory) throws IOException {
        this.directory = directory;
        this.events = directory.getFileSystem().newWatchService();
    }

    FileStamps now() {
        FileStamps stamps = FileStamps.of(directory);
        watched.retainAll(Set.copyOf(stamps.folders()));
        stamps.folders().stream().filter(watched::add).forEach(this::watch);
        return stamps;
    }

    private void watch(Path folder) {
        try {
            folder.register(
                    events,
                    StandardWatchEventKinds.ENTRY_CREATE,
                    StandardWatchEventKinds.ENTRY_MODIFY,
                    StandardWatchEventKinds.ENTRY_DELETE);
        } catch (IOException goneOrTooMany) {
            watched.remove(folder);
        }
    }

    /** The result is empty once it has been closed. */
    Optional<FileStamps> after(FileStamps earlier) {
        try {
            while (true) {
                WatchKey key = events.poll(LONGEST_SLEEP_MILLIS, TimeUnit.MILLISECONDS);
                for (int burst = 0; key != null; burst++) {
                    key.pollEvents();
                    key.reset();
                    key = burst < MOST_BURSTS ? events.poll(QUIET_MILLIS, TimeUnit.MILLISECONDS) : null;
                }
                FileStamps stamps = now();
                if (!stamps.files().equals(earlier.files())) {
                    return Optional.of(stamps);
                }
            }
        } catch (ClosedWatchServiceException | InterruptedException stopped) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        try {
            events.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
