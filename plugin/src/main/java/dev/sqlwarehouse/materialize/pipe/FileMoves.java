package dev.sqlwarehouse.materialize.pipe;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.files.FileStore;
import dev.sqlwarehouse.ingest.files.FileVersion;
import dev.sqlwarehouse.project.pipe.FileInput;
import dev.sqlwarehouse.state.PipeLedger;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the listed files that are loaded ones under a new name: their content is loaded, and is no longer under the old name. */
final class FileMoves {
    private record Move(PipeLedger.Entry from, FileStore.Listed to) {}

    private final FileInput input;
    private final FileStore store;
    private final LoadedFiles loaded;
    private final Map<String, FileStore.Listed> listed = new LinkedHashMap<>();
    private final Map<String, Move> byOldName = new LinkedHashMap<>();

    private FileMoves(FileInput input, FileStore store, LoadedFiles loaded) {
        this.input = input;
        this.store = store;
        this.loaded = loaded;
    }

    /** Returns two entries for each move. Those that free a name come first, since another file may have moved to it. */
    static List<PipeLedger.Entry> among(
            List<FileStore.Listed> files, FileInput input, FileStore store, LoadedFiles loaded) {
        var moves = new FileMoves(input, store, loaded);
        files.forEach(file -> moves.listed.put(file.origin(), file));
        files.stream().filter(moves::isSuspect).forEach(moves::trace);
        Collection<Move> found = moves.byOldName.values();
        // A file that took the place of a loaded one has changed that, unless it moved on as well.
        for (int before = -1; before != found.size(); ) {
            before = found.size();
            found.removeIf(move -> moves.isTaken(move.to()));
        }
        return Stream.concat(
                        found.stream()
                                .map(move -> move.from()
                                        .with(PipeLedger.Status.MOVED)
                                        .withStamp(move.to().origin())),
                        found.stream()
                                .map(move -> new PipeLedger.Entry(
                                        move.from().pipe(),
                                        move.to().origin(),
                                        move.from().version(),
                                        move.to().stamp(),
                                        move.from().nextPosition(),
                                        PipeLedger.Status.KEPT)))
                .toList();
    }

    private boolean isSuspect(FileStore.Listed file) {
        return loaded.mayBeLoaded(file)
                && loaded.of(file)
                        .filter(entry -> entry.stamp().endsWith(file.stamp()))
                        .isEmpty();
    }

    private boolean isTaken(FileStore.Listed file) {
        return !byOldName.containsKey(file.origin())
                && loaded.of(file)
                        .filter(entry -> entry.status() == PipeLedger.Status.KEPT && loaded.gaveRows(entry))
                        .isPresent();
    }

    private void trace(FileStore.Listed file) {
        try {
            Optional<Path> content = store.fetch(file);
            if (content.isEmpty()) {
                return;
            }
            String version = loaded.versionOf(content.get());
            List<PipeLedger.Entry> twins = store.heldStill(file) ? loaded.withContent(version) : List.of();
            for (PipeLedger.Entry twin : twins) {
                if (!twin.origin().equals(file.origin())
                        && !byOldName.containsKey(twin.origin())
                        && hasLeft(twin, file)) {
                    byOldName.put(twin.origin(), new Move(twin, file));
                    return;
                }
            }
        } catch (IOException | WarehouseException unreadable) {
            // The file is then read as a new one, which reports the failure or refuses the duplicate.
        }
    }

    private boolean hasLeft(PipeLedger.Entry twin, FileStore.Listed file) throws IOException {
        if (twin.status() == PipeLedger.Status.PURGING || twin.status() == PipeLedger.Status.PURGED) {
            return false;
        }
        FileStore.Listed successor = listed.get(twin.origin());
        if (successor == null) {
            return store.lacks(twin.origin());
        }
        // A move keeps a file's time. Otherwise this may be a backup beside a corrected original, whose rows would land
        // twice.
        if (!twin.stamp().equals(file.stamp()) && input.onChange() != FileInput.OnChange.REPLACE) {
            return false;
        }
        Optional<Path> content = store.fetch(successor);
        return content.isPresent() && !FileVersion.continues(content.get(), twin.version());
    }
}
