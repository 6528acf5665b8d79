package dev.sqlwarehouse.materialize.pipe;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.files.FileStore;
import dev.sqlwarehouse.ingest.files.FileVersion;
import dev.sqlwarehouse.project.pipe.FileInput;
import dev.sqlwarehouse.state.PipeLedger;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the listed files that are loaded ones under a new name: they hold or begin with a loaded content, which is no longer under
 * its old name. Where that name has other content now, a rotation cannot be told from a correction beside its backup, so only the user can say.
 */
final class FileMoves {
    private record Move(PipeLedger.Entry from, FileStore.Listed to, boolean grown) {
        PipeLedger.Entry departure() {
            return from.with(PipeLedger.Status.MOVED).withStamp(PipeLedger.Mark.NONE, to.origin());
        }

        /** Without a stamp, a file that has grown is read again and counts as changed. */
        PipeLedger.Entry arrival() {
            return new PipeLedger.Entry(
                    from.pipe(),
                    to.origin(),
                    from.version(),
                    grown ? "" : to.stamp(),
                    from.nextPosition(),
                    PipeLedger.Status.KEPT);
        }
    }

    private final FileInput input;
    private final FileStore store;
    private final LoadedFiles loaded;
    private final Map<String, FileStore.Listed> listed = new LinkedHashMap<>();
    private final Map<String, Move> byOldName = new LinkedHashMap<>();
    private final Set<String> withheld = new HashSet<>();
    private final List<Problem> doubts = new ArrayList<>();

    FileMoves(String pipe, List<FileStore.Listed> files, FileInput input, FileStore store, LoadedFiles loaded) {
        this.input = input;
        this.store = store;
        this.loaded = loaded;
        files.forEach(file -> listed.put(file.origin(), file));
        loaded.kept().filter(entry -> entry.status() == PipeLedger.Status.KEPT).forEach(this::refuseUnpacked);
        List<PipeLedger.Entry> missed = loaded.kept().filter(this::mayHaveLeft).toList();
        Set<String> changed = missed.stream()
                .filter(entry -> listed.containsKey(entry.origin()))
                .map(PipeLedger.Entry::version)
                .collect(toSet());
        Set<Long> sizes = missed.stream()
                .map(entry -> FileVersion.sizeOf(entry.version()))
                .collect(toSet());
        // The files of other pipes are never listed, and that is no reason to read each new file twice.
        boolean missesOwn = missed.stream().anyMatch(entry -> entry.pipe().equals(pipe));
        files.stream()
                .filter(file -> loaded.wasSkipped(file)
                        ? changed.contains(loaded.of(file).orElseThrow().version())
                        : loaded.of(file)
                                .filter(entry -> entry.stamp().equals(file.stamp()))
                                .isEmpty())
                .filter(file -> missesOwn
                        || sizes.contains(file.size())
                        || (!missed.isEmpty() && file.origin().endsWith(".gz")))
                .forEach(this::trace);
        Collection<Move> found = byOldName.values();
        for (int before = -1; before != found.size(); ) {
            before = found.size();
            // A file that took the place of a loaded one has changed that, unless files rotate and it was the oldest.
            found.removeIf(move -> withheld.contains(move.to().origin())
                    || (overwritten(move).isPresent() && !input.repeatsMayLand()));
        }
    }

    int count() {
        return byOldName.size();
    }

    /** The entries that free a name come first, since another file may have moved to it. */
    List<PipeLedger.Entry> entries() {
        Collection<Move> found = byOldName.values();
        return Stream.of(
                        found.stream()
                                .flatMap(move -> overwritten(move).stream())
                                .map(oldest -> oldest.with(PipeLedger.Status.PURGED)),
                        found.stream().map(Move::departure),
                        found.stream().map(Move::arrival))
                .flatMap(entries -> entries)
                .toList();
    }

    List<Problem> doubts() {
        return doubts;
    }

    /** A backup and its corrected original both wait, because the backup would pass for new once the original is replaced. */
    boolean withholds(FileStore.Listed file) {
        return withheld.contains(file.origin());
    }

    /** An entry whose version is as long as its gzip file names the packed bytes. Unpacking keeps the time, which is then all that tells. */
    private void refuseUnpacked(PipeLedger.Entry packed) {
        FileStore.Listed file = listed.get(packed.origin().replaceFirst("\\.gz$", ""));
        if (file != null
                && loaded.of(file).isEmpty()
                && !input.repeatsMayLand()
                && packed.hasStamp(
                        PipeLedger.Mark.NONE,
                        file.stamp().replaceFirst("^\\d+ ", FileVersion.sizeOf(packed.version()) + " "))
                && FileVersion.sizeOf(packed.version()) != file.size()) {
            withheld.add(file.origin());
            doubts.add(new Problem(
                    Location.of(file.origin()),
                    "this seems to be " + packed.origin() + " unpacked, which is loaded",
                    "take it out of the pipe's path, or set on_duplicate: warn if its rows are new"));
        }
    }

    private boolean mayHaveLeft(PipeLedger.Entry entry) {
        FileStore.Listed file = listed.get(entry.origin());
        return file == null || !entry.hasStamp(PipeLedger.Mark.NONE, file.stamp());
    }

    private Optional<PipeLedger.Entry> overwritten(Move move) {
        return loaded.of(move.to())
                .filter(entry -> !byOldName.containsKey(entry.origin()))
                .filter(entry -> entry.status() == PipeLedger.Status.KEPT && loaded.gaveRows(entry));
    }

    private void trace(FileStore.Listed file) {
        try {
            Optional<Path> content = store.fetch(file);
            if (content.isEmpty()) {
                return;
            }
            FileVersion version = loaded.versionOf(content.get());
            List<PipeLedger.Entry> twins = Stream.concat(Stream.of(version.whole()), version.starts().stream())
                    .flatMap(known -> loaded.withContent(known).stream())
                    .toList();
            if (!store.heldStill(file)
                    || loaded.of(file)
                            .filter(entry -> entry.status() == PipeLedger.Status.KEPT)
                            .filter(twins::contains)
                            .isPresent()) {
                return;
            }
            for (PipeLedger.Entry twin : twins) {
                if ((twin.status() == PipeLedger.Status.KEPT || twin.status() == PipeLedger.Status.MOVED)
                        && !twin.origin().equals(file.origin())
                        && !byOldName.containsKey(twin.origin())
                        && mayHaveLeft(twin)
                        && settle(new Move(twin, file, !twin.version().equals(version.whole())))) {
                    return;
                }
            }
        } catch (IOException | WarehouseException unreadable) {
            // The file is then read as a new one, which reports the failure or refuses the duplicate.
        }
    }

    /** Takes note of the move, or of a doubt about it. Returns false if the content is still under its old name. */
    private boolean settle(Move move) throws IOException {
        String oldName = move.from().origin();
        FileStore.Listed successor = listed.get(oldName);
        if (successor == null) {
            boolean gone = store.lacks(oldName);
            if (gone) {
                byOldName.put(oldName, move);
            }
            return gone;
        }
        FileVersion now = FileVersion.against(
                move.from().version(),
                store.fetch(successor).orElseThrow(() -> new IOException("it is being written")));
        if (now.whole().equals(move.from().version())) {
            return false;
        }
        if (successor.size() == 0 || (now.starts().isEmpty() && input.repeatsMayLand())) {
            byOldName.put(oldName, move);
        } else if (!input.repeatsMayLand() && input.onChange() != FileInput.OnChange.IGNORE) {
            withheld.addAll(List.of(oldName, move.to().origin()));
            doubts.add(
                    new Problem(
                            Location.of(oldName),
                            "the file has changed since it was loaded, and "
                                    + move.to().origin()
                                    + " has its old content, so it is either corrected beside its backup or rotated",
                            "if files rotate and its rows are new, set on_duplicate: warn; if it is corrected, take the backup out of the pipe's path and use on_change: replace"));
        }
        return true;
    }
}
