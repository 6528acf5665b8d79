package dev.sqlwarehouse.materialize.pipe;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.ingest.files.FileStore;
import dev.sqlwarehouse.ingest.files.FileVersion;
import dev.sqlwarehouse.ingest.records.FileRecords;
import dev.sqlwarehouse.project.pipe.FileInput;
import dev.sqlwarehouse.state.PipeLedger;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** Decides of each listed file whether it lands, waits, is already loaded or is refused. It writes nothing. */
final class FileTriage {
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    /** Represents a file that is to land, in place of its {@code changed} version if it has one. */
    record Arrival(FileStore.Listed file, Path content, String version, Optional<PipeLedger.Entry> changed) {}

    private final FileRun run;
    private final FileInput input;
    private final PipeReport report;
    private final LoadedFiles loaded;
    private final FilePurge purge;
    private final Consumer<PipeLedger.Entry> entries;

    /** {@code entries} takes what the ledger should say of the files that do not land. */
    FileTriage(FileRun run, LoadedFiles loaded, FilePurge purge, Consumer<PipeLedger.Entry> entries) {
        this.run = run;
        this.input = run.input();
        this.report = run.report();
        this.loaded = loaded;
        this.purge = purge;
        this.entries = entries;
    }

    /** Returns false where the listing alone settles what becomes of the file. */
    boolean needsReading(FileStore.Listed file) {
        if (loaded.wasSkipped(file)) {
            return false;
        }
        PipeLedger.Entry entry = loaded.of(file).orElse(null);
        // Size and time are no proof, so a file is never deleted on their word.
        if (entry != null
                && entry.hasStamp(PipeLedger.Mark.NONE, file.stamp())
                && entry.status() == PipeLedger.Status.KEPT
                && !(run.purges() && loaded.gaveRows(entry))) {
            // The purge counts the file, and the entry stays as it is.
            alreadyLoaded(file, entry);
            return false;
        }
        if (entry != null
                && entry.hasStamp(PipeLedger.Mark.IGNORED, file.stamp())
                && input.onChange() == FileInput.OnChange.IGNORE) {
            report.countFile("changed and ignored");
            return false;
        }
        // A writer may have created it, or emptied it, and not yet written.
        boolean empty = file.size() == 0;
        boolean young = !input.minAge().isZero() && isYounger(file, input.minAge());
        if (empty || young) {
            report.countFile(empty ? "still empty" : "younger than min_age");
        }
        return !empty && !young;
    }

    /** The writer may have paused inside a value, and a purge would take the rest of the file with it. */
    boolean waitsForLineBreak(FileStore.Listed file, Path content) throws IOException {
        boolean waits = input.purges() && isYounger(file, LONGEST_PAUSE) && FileRecords.endsInMidLine(content);
        if (waits) {
            report.countFile("left until it is a minute old, for want of a final line break");
        }
        return waits;
    }

    private boolean isYounger(FileStore.Listed file, Duration age) {
        return file.modified().plus(age).isAfter(run.now());
    }

    /** Returns nothing for a file that is not to land, or refuses it. */
    Optional<Arrival> admit(FileStore.Listed file, Path content, FileVersion found) {
        String version = found.whole();
        PipeLedger.Entry before = loaded.of(file).orElse(null);
        if (before != null && before.version().equals(version) && before.mark() != PipeLedger.Mark.DUPLICATE) {
            entries.accept(alreadyLoaded(file, before));
            return Optional.empty();
        }
        Optional<PipeLedger.Entry> changed = Optional.ofNullable(before)
                .filter(entry -> loaded.isSameFile(entry, found))
                .filter(entry -> !(input.repeatsMayLand() && entry.status() == PipeLedger.Status.PURGED));
        if (changed.isPresent() && !landsAsChange(file, changed.get(), found)) {
            return Optional.empty();
        }
        PipeLedger.Entry twin = loaded.withContent(version).stream().findFirst().orElse(null);
        if (twin != null && !landsAsDuplicate(file, twin, changed.isPresent())) {
            return Optional.empty();
        }
        if (twin == null && changed.isEmpty()) {
            found.starts().stream()
                    .flatMap(start -> loaded.withContent(start).stream())
                    .findFirst()
                    .ifPresent(part -> refuseRepeatedStart(file, part));
        }
        return Optional.of(new Arrival(file, content, version, changed));
    }

    private PipeLedger.Entry alreadyLoaded(FileStore.Listed file, PipeLedger.Entry entry) {
        if (!entry.pipe().equals(run.pipe())) {
            report.countFile("already loaded by " + entry.pipe());
        }
        return purge.release(file, entry.withStamp(PipeLedger.Mark.NONE, file.stamp()), loaded.gaveRows(entry));
    }

    private boolean landsAsChange(FileStore.Listed file, PipeLedger.Entry before, FileVersion found) {
        return switch (input.onChange()) {
            case REPLACE -> true;
            case IGNORE -> {
                report.countFile("changed and ignored");
                // The mark keeps it from passing for the loaded content, which a purge would delete.
                entries.accept(before.withStamp(PipeLedger.Mark.IGNORED, file.stamp()));
                yield false;
            }
            case FAIL ->
                throw new WarehouseException(
                        Location.of(file.origin()),
                        "the file has changed since it was loaded"
                                + (found.starts().contains(before.version())
                                        ? ": it has grown, and begins with rows that have landed"
                                        : ""),
                        before.status() == PipeLedger.Status.PURGED
                                ? "set on_change: replace to load it in place of the purged file's rows, or on_duplicate: warn to load it beside them"
                                : "put new rows in a new file and restore this one; or set on_change: replace to load it in place of its old rows, or ignore to keep those");
        };
    }

    /** Returns whether the file is to land although its content has already. */
    private boolean landsAsDuplicate(FileStore.Listed file, PipeLedger.Entry twin, boolean replaces) {
        boolean namesake = twin.origin().equals(file.origin());
        String cause = "the file has the same content as " + (namesake ? "an earlier one of that name" : twin.origin())
                + ", which is loaded";
        if (input.repeatsMayLand()) {
            report.warn(file.origin() + ": " + cause
                    + ", so its rows land again; on_duplicate: skip leaves such a file out");
            return true;
        }
        if (input.onDuplicate() == FileInput.OnDuplicate.FAIL) {
            throw new WarehouseException(
                    Location.of(file.origin()),
                    cause,
                    "remove it; or set on_duplicate to skip, or to warn to load it again");
        }
        if (replaces) {
            throw new WarehouseException(
                    Location.of(file.origin()),
                    cause + ", so it cannot replace its own old rows",
                    "restore it or remove it; or set on_duplicate: warn to load it again");
        }
        report.countFile("skipped as a duplicate");
        if (namesake) {
            // The ledger has one entry for a name and content, and that must go on saying that they gave rows.
            entries.accept(alreadyLoaded(file, twin.with(PipeLedger.Status.KEPT)));
        } else {
            var skipped = new PipeLedger.Entry(
                    run.pipe(),
                    file.origin(),
                    twin.version(),
                    PipeLedger.Mark.DUPLICATE,
                    file.stamp(),
                    0,
                    PipeLedger.Status.KEPT);
            entries.accept(skipped);
            loaded.skipped(skipped);
        }
        return false;
    }

    /** To skip such a file would lose the rest of it. */
    private void refuseRepeatedStart(FileStore.Listed file, PipeLedger.Entry part) {
        String cause = "the file begins with all of " + part.origin() + ", which is loaded";
        if (!input.repeatsMayLand()) {
            throw new WarehouseException(
                    Location.of(file.origin()),
                    cause,
                    "remove those rows from it; or set on_duplicate: warn to load them again");
        }
        report.warn(file.origin() + ": " + cause + ", so those rows land again");
    }
}
