package dev.sqlwarehouse.materialize.pipe;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.ingest.files.FileStore;
import dev.sqlwarehouse.ingest.files.FileVersion;
import dev.sqlwarehouse.state.PipeLedger;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a table's ledger says of the files that a pipe has listed, by name and by content. */
final class LoadedFiles {
    /** Before the stamp of a file that was left out, because another gave its rows. */
    static final String DUPLICATE = "duplicate ";

    private final Map<String, PipeLedger.Entry> byName = new HashMap<>();
    private final Map<String, PipeLedger.Entry> byContent = new HashMap<>();
    private final Set<List<String>> onlyQuarantined;

    LoadedFiles(List<FileStore.Listed> listed, PipeTable table, String pipe, boolean purges) {
        List<PipeLedger.Entry> all = table.ledger()
                .entriesAbout(listed.stream().collect(toMap(FileStore.Listed::origin, FileStore.Listed::size)));
        all.forEach(entry -> byName.put(entry.origin(), entry));
        boolean asksAgain = listed.stream()
                .anyMatch(file -> of(file).filter(
                                entry -> purges || !entry.stamp().equals(file.stamp()))
                        .isPresent());
        onlyQuarantined = asksAgain ? table.onlyQuarantined() : Set.of();
        // An earlier version of a file that was kept has been replaced.
        all.stream()
                .filter(entry -> entry.pipe().equals(pipe) && gaveRows(entry))
                .filter(entry -> entry.status() != PipeLedger.Status.KEPT || entry.equals(byName.get(entry.origin())))
                .forEach(entry -> byContent.putIfAbsent(entry.version(), entry));
    }

    Optional<PipeLedger.Entry> of(FileStore.Listed file) {
        return Optional.ofNullable(byName.get(file.origin()));
    }

    Optional<PipeLedger.Entry> withContent(String version) {
        return Optional.ofNullable(byContent.get(version));
    }

    boolean gaveRows(PipeLedger.Entry entry) {
        return entry.nextPosition() > 0 && !onlyQuarantined.contains(List.of(entry.origin(), entry.version()));
    }

    boolean wasSkipped(FileStore.Listed file) {
        return of(file).filter(entry -> entry.stamp().equals(DUPLICATE + file.stamp()))
                .isPresent();
    }

    boolean hasLostItsTwin(FileStore.Listed file) {
        return wasSkipped(file) && withContent(of(file).orElseThrow().version()).isEmpty();
    }

    /** Whether other content under a loaded name is a change, and not a new file. */
    boolean isSameFile(PipeLedger.Entry before, Path content) throws IOException {
        return gaveRows(before)
                && (before.status() == PipeLedger.Status.KEPT
                        || (before.status() == PipeLedger.Status.PURGING
                                && FileVersion.continues(content, before.version())));
    }

    void skipped(PipeLedger.Entry entry) {
        byName.put(entry.origin(), entry);
    }

    /** The rows of one version have gone, or those of another have come, or both. */
    void replace(Optional<PipeLedger.Entry> gone, Optional<PipeLedger.Entry> come) {
        gone.ifPresent(old -> byContent.computeIfPresent(
                old.version(), (same, twin) -> twin.origin().equals(old.origin()) ? null : twin));
        come.ifPresent(entry -> byContent.putIfAbsent(entry.version(), entry));
    }
}
