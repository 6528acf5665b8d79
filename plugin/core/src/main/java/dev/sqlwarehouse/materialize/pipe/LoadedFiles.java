package dev.sqlwarehouse.materialize.pipe;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.ingest.files.FileStore;
import dev.sqlwarehouse.ingest.files.FileVersion;
import dev.sqlwarehouse.state.PipeLedger;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Holds what a table's ledger says of the files that a pipe has listed, by name and by content. */
final class LoadedFiles {

    private final Map<String, PipeLedger.Entry> byName = new HashMap<>();
    private final Map<String, List<PipeLedger.Entry>> byContent = new HashMap<>();
    private final NavigableSet<Long> sizes = new TreeSet<>();
    private final Set<String> versions = new HashSet<>();
    private final Set<List<String>> onlyQuarantined;

    /** Unlike pipes make other rows of the same content, so what they have loaded is no duplicate. */
    LoadedFiles(List<FileStore.Listed> listed, FileRun run) {
        // A new file may begin with any content that was ever loaded, so no entry is too old to matter.
        List<PipeLedger.Entry> all = run.table().ledger().entries();
        all.forEach(entry -> byName.put(entry.origin(), entry));
        byName.values().removeIf(entry -> entry.status() == PipeLedger.Status.MOVED);
        all.stream().map(PipeLedger.Entry::version).forEach(this::addVersion);
        boolean asksAgain = listed.stream()
                .anyMatch(file -> of(file).map(
                                entry -> run.input().purges() || !entry.hasStamp(PipeLedger.Mark.NONE, file.stamp()))
                        .orElse(!all.isEmpty()));
        onlyQuarantined = asksAgain ? run.table().onlyQuarantined() : Set.of();
        Set<List<String>> entered = all.stream()
                .map(entry -> List.of(entry.origin(), entry.version()))
                .collect(toSet());
        all.stream()
                .filter(entry -> !run.rules().unlikePipes().contains(entry.pipe()) && gaveRows(entry))
                .filter(entry -> switch (entry.status()) {
                    // An earlier version of a file that was kept has been replaced.
                    case KEPT -> entry.equals(byName.get(entry.origin()));
                    // Without transactions, a crash may fall between the entries of the old name and the new.
                    case MOVED -> !entered.contains(List.of(entry.stamp(), entry.version()));
                    case PURGING, PURGED, RESET -> true;
                })
                .forEach(this::addContent);
    }

    private void addVersion(String version) {
        if (versions.add(version)) {
            sizes.add(FileVersion.sizeOf(version));
        }
    }

    void addContent(PipeLedger.Entry entry) {
        addVersion(entry.version());
        byContent.computeIfAbsent(entry.version(), version -> new ArrayList<>()).add(entry);
    }

    /** Returns the entries of the files that gave rows and were not purged. */
    Stream<PipeLedger.Entry> kept() {
        return byContent.values().stream()
                .flatMap(List::stream)
                .filter(entry -> entry.status() == PipeLedger.Status.KEPT || entry.status() == PipeLedger.Status.MOVED);
    }

    FileVersion versionOf(Path content) throws IOException {
        return FileVersion.of(content, sizes, versions::contains);
    }

    Optional<PipeLedger.Entry> of(FileStore.Listed file) {
        return Optional.ofNullable(byName.get(file.origin()));
    }

    List<PipeLedger.Entry> withContent(String version) {
        return byContent.getOrDefault(version, List.of());
    }

    boolean gaveRows(PipeLedger.Entry entry) {
        return entry.nextPosition() > 0 && !onlyQuarantined.contains(List.of(entry.origin(), entry.version()));
    }

    boolean wasSkipped(FileStore.Listed file) {
        return of(file).filter(entry -> entry.hasStamp(PipeLedger.Mark.DUPLICATE, file.stamp()))
                .isPresent();
    }

    boolean hasLostItsTwin(FileStore.Listed file) {
        return wasSkipped(file) && withContent(of(file).orElseThrow().version()).isEmpty();
    }

    /** Returns whether other content under a loaded name is a change, and not a new file. */
    boolean isSameFile(PipeLedger.Entry before, FileVersion now) {
        return gaveRows(before)
                && (before.status() == PipeLedger.Status.KEPT || now.starts().contains(before.version()));
    }

    void skipped(PipeLedger.Entry entry) {
        byName.put(entry.origin(), entry);
    }

    void removeContent(PipeLedger.Entry replaced) {
        byContent
                .getOrDefault(replaced.version(), new ArrayList<>())
                .removeIf(twin -> twin.origin().equals(replaced.origin()));
    }
}
