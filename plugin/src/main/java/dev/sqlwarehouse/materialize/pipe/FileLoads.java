package dev.sqlwarehouse.materialize.pipe;

import static dev.sqlwarehouse.diagnostic.Spelling.count;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.ingest.files.FileStore;
import dev.sqlwarehouse.ingest.files.FileVersion;
import dev.sqlwarehouse.ingest.records.FileRecords;
import dev.sqlwarehouse.ingest.records.NotClean;
import dev.sqlwarehouse.ingest.records.RecordShape;
import dev.sqlwarehouse.project.pipe.FileInput;
import dev.sqlwarehouse.state.PipeLedger;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Loads the files that a table does not have yet. A file lands whole or not at all, and a bad one stops no other. */
final class FileLoads {
    private static final int MOST_FILES_A_LOAD = 500;
    private static final String IGNORED = "ignored ";
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    /** A file that is to land, in place of its {@code changed} version if it has one. */
    private record Arrival(FileStore.Listed file, Path content, String version, Optional<PipeLedger.Entry> changed) {}

    private final PipeLoader.Task task;
    private final FileInput input;
    private final FileStore store;
    private final FileRecords records;
    private final PipeReport report;
    private final FilePurge purge;
    private final PipeTable table;
    private final Supplier<PipeBatch> batches;
    private final LoadedFiles loaded;
    private final List<PipeLedger.Entry> entries = new ArrayList<>();
    private final List<PipeLedger.Entry> replaced = new ArrayList<>();
    private final Map<String, Long> tally = new LinkedHashMap<>();

    private FileLoads(
            PipeLoader.Task task,
            FileInput input,
            FileStore store,
            FileRecords records,
            PipeReport report,
            PipeTable table,
            Supplier<PipeBatch> batches,
            LoadedFiles loaded) {
        this.task = task;
        this.input = input;
        this.store = store;
        this.records = records;
        this.report = report;
        this.purge = new FilePurge(task, input, store, table, report);
        this.table = table;
        this.batches = batches;
        this.loaded = loaded;
    }

    static void run(
            PipeLoader.Task task,
            FileInput input,
            RecordShape shape,
            PipeTable table,
            Supplier<PipeBatch> batches,
            PipeReport report) {
        try (FileStore store =
                FileStore.of(input, task.baseDirectory(), task.environment(), task.secrets(), task.libraries())) {
            List<FileStore.Listed> listed = store.list();
            if (listed.isEmpty()) {
                report.detail("no file matches " + input.path().text());
                return;
            }
            var loaded = new LoadedFiles(listed, table, task.unlikePipes(), input.purges());
            var moves = new FileMoves(task.definition().name(), listed, input, store, loaded);
            if (!moves.doubts().isEmpty()) {
                report.fail(moves.doubts());
            }
            if (moves.count() > 0) {
                table.note(moves.entries());
                report.detail(count(moves.count(), "file") + " only moved");
                loaded = new LoadedFiles(listed, table, task.unlikePipes(), input.purges());
            }
            new FileLoads(task, input, store, new FileRecords(input, shape), report, table, batches, loaded)
                    .loadNew(listed.stream()
                            .filter(file -> !moves.withholds(file))
                            .toList());
        } catch (IOException failure) {
            String path =
                    input.bucket().map(bucket -> "s3://" + bucket.name() + "/").orElse("")
                            + input.path().text();
            throw new WarehouseException(
                    input.location(),
                    "cannot list " + path + ": " + FileStore.describe(failure),
                    input.bucket().isPresent()
                            ? "check the bucket's name, endpoint, region, path_style and credentials"
                            : "check the path and its permissions");
        }
    }

    private void loadNew(List<FileStore.Listed> listed) {
        List<FileStore.Listed> unread =
                listed.stream().filter(this::needsReading).toList();
        table.note(entries);
        entries.clear();
        purge.deleteReleased();
        load(unread);
        // A file was skipped only because another gave its rows, and that one may have been replaced since.
        load(listed.stream().filter(loaded::hasLostItsTwin).toList());
        tally.forEach((what, files) -> report.detail(count(files, "file") + " " + what));
        purge.finish();
    }

    /** Small files share a load. A large one has its own, so that it can go straight into the table. */
    private void load(List<FileStore.Listed> files) {
        Deque<FileStore.Listed> unread = new ArrayDeque<>(files);
        boolean direct = files.stream().anyMatch(this::isLarge) && table.takesDirectLoads();
        while (!unread.isEmpty()) {
            if (direct && isLarge(unread.element())) {
                attempt(unread.remove(), this::landLarge);
                table.note(entries);
                entries.clear();
            } else {
                inBatch(intake -> {
                    long bytes = 0;
                    for (int count = 0;
                            !unread.isEmpty()
                                    && count < MOST_FILES_A_LOAD
                                    && bytes < PipeBatch.MOST_BYTES
                                    && !(direct && isLarge(unread.element()));
                            count++) {
                        task.publisher().session().failIfCancelled();
                        bytes += unread.element().size();
                        attempt(unread.remove(), arrival -> land(arrival, intake));
                    }
                });
            }
            purge.deleteReleased();
        }
    }

    private boolean isLarge(FileStore.Listed file) {
        return file.size() >= task.largeFile();
    }

    private void inBatch(Consumer<PipeBatch.Intake> reader) {
        try (PipeBatch batch = batches.get()) {
            batch.stage(reader);
            batch.commit(replaced, entries);
        }
        entries.clear();
        replaced.clear();
    }

    private boolean needsReading(FileStore.Listed file) {
        PipeLedger.Entry entry = loaded.of(file).orElse(null);
        if (loaded.wasSkipped(file)) {
            return false;
        }
        // Size and time are no proof, so a file is never deleted on their word.
        if (entry != null
                && entry.stamp().equals(file.stamp())
                && entry.status() == PipeLedger.Status.KEPT
                && !(input.purges() && task.allowPurge() && loaded.gaveRows(entry))) {
            PipeLedger.Entry settled = alreadyLoaded(file, entry);
            if (!settled.equals(entry)) {
                entries.add(settled);
            }
            return false;
        }
        if (entry != null
                && entry.stamp().equals(IGNORED + file.stamp())
                && input.onChange() == FileInput.OnChange.IGNORE) {
            tell("changed and ignored");
            return false;
        }
        // A writer may have created it, or emptied it, and not yet written.
        boolean empty = file.size() == 0;
        boolean young =
                !input.minAge().isZero() && file.modified().plus(input.minAge()).isAfter(task.now());
        if (empty || young) {
            tell(empty ? "still empty" : "younger than min_age");
        }
        return !empty && !young;
    }

    private PipeLedger.Entry alreadyLoaded(FileStore.Listed file, PipeLedger.Entry entry) {
        if (!entry.pipe().equals(task.definition().name())) {
            tell("already loaded by " + entry.pipe());
        }
        return purge.release(file, entry.withStamp(file.stamp()), loaded.gaveRows(entry));
    }

    /** {@code lander} returns false if the file did not hold still. */
    private void attempt(FileStore.Listed file, Predicate<Arrival> lander) {
        try {
            Optional<Path> content = store.fetch(file);
            if (content.isEmpty() || !read(file, content.get(), lander)) {
                report.warn(file.origin() + " changed while it was read, and is left for the next run");
            }
        } catch (DatabaseException failure) {
            throw failure;
        } catch (WarehouseException refusal) {
            report.fail(refusal.problems().stream()
                    .map(problem -> problem.location().path().isEmpty()
                            ? new Problem(Location.of(file.origin()), problem.cause(), problem.fix())
                            : problem)
                    .toList());
        } catch (IOException failure) {
            report.fail(List.of(unreadable(file, failure)));
        }
    }

    /** Returns whether the file is to land although its content has already. */
    private boolean landsAsDuplicate(FileStore.Listed file, PipeLedger.Entry twin, boolean replaces) {
        boolean namesake = twin.origin().equals(file.origin());
        String cause = "the file has the same content as " + (namesake ? "an earlier one of that name" : twin.origin())
                + ", which is loaded";
        if (replaces && input.onDuplicate() == FileInput.OnDuplicate.SKIP) {
            throw new WarehouseException(
                    Location.of(file.origin()),
                    cause + ", so it cannot replace its own old rows",
                    "restore it or remove it; or set on_duplicate: warn to load it again");
        }
        if (input.onDuplicate() == FileInput.OnDuplicate.FAIL) {
            throw new WarehouseException(
                    Location.of(file.origin()),
                    cause,
                    "remove it; or set on_duplicate to skip, or to warn to load it again");
        }
        if (input.onDuplicate() == FileInput.OnDuplicate.WARN) {
            report.warn(file.origin() + ": " + cause
                    + ", so its rows land again; on_duplicate: skip leaves such a file out");
            return true;
        }
        tell("skipped as a duplicate");
        if (namesake) {
            // The ledger has one entry for a name and content, and that must go on saying that they gave rows.
            entries.add(alreadyLoaded(file, twin.with(PipeLedger.Status.KEPT)));
            return false;
        }
        var skipped = new PipeLedger.Entry(
                task.definition().name(),
                file.origin(),
                twin.version(),
                LoadedFiles.DUPLICATE + file.stamp(),
                0,
                PipeLedger.Status.KEPT);
        entries.add(skipped);
        loaded.skipped(skipped);
        return false;
    }

    /** Returns false if the file did not hold still. */
    private boolean read(FileStore.Listed file, Path content, Predicate<Arrival> lander) throws IOException {
        // The writer may have paused inside a value, and a purge would take the rest of the file with it.
        if (input.purges()
                && file.modified().plus(LONGEST_PAUSE).isAfter(task.now())
                && FileRecords.endsInMidLine(content)) {
            tell("left until it is a minute old, for want of a final line break");
            return true;
        }
        FileVersion found = loaded.versionOf(content);
        String version = found.whole();
        if (!store.heldStill(file)) {
            return false;
        }
        PipeLedger.Entry before = loaded.of(file).orElse(null);
        if (before != null
                && before.version().equals(version)
                && !before.stamp().startsWith(LoadedFiles.DUPLICATE)) {
            entries.add(alreadyLoaded(file, before));
            return true;
        }
        boolean repeatsMayLand = input.onDuplicate() == FileInput.OnDuplicate.WARN;
        Optional<PipeLedger.Entry> changed = Optional.ofNullable(before)
                .filter(entry -> loaded.isSameFile(entry, found))
                .filter(entry -> !(repeatsMayLand && entry.status() == PipeLedger.Status.PURGED));
        if (changed.isPresent() && input.onChange() == FileInput.OnChange.FAIL) {
            throw new WarehouseException(
                    Location.of(file.origin()),
                    "the file has changed since it was loaded"
                            + (found.starts().contains(changed.get().version())
                                    ? ": it has grown, and begins with rows that have landed"
                                    : ""),
                    changed.get().status() == PipeLedger.Status.PURGED
                            ? "set on_change: replace to load it in place of the purged file's rows, or on_duplicate: warn to load it beside them"
                            : "put new rows in a new file and restore this one; or set on_change: replace to load it in place of its old rows, or ignore to keep those");
        }
        if (changed.isPresent() && input.onChange() == FileInput.OnChange.IGNORE) {
            tell("changed and ignored");
            // The mark keeps it from passing for the loaded content, which a purge would delete.
            entries.add(changed.get().withStamp(IGNORED + file.stamp()));
            return true;
        }
        PipeLedger.Entry twin = loaded.withContent(version).stream().findFirst().orElse(null);
        if (twin != null && !landsAsDuplicate(file, twin, changed.isPresent())) {
            return true;
        }
        if (twin == null && changed.isEmpty()) {
            found.starts().stream()
                    .flatMap(start -> loaded.withContent(start).stream())
                    .findFirst()
                    .ifPresent(part -> refuseRepeatedStart(file, part));
        }
        return lander.test(new Arrival(file, content, version, changed));
    }

    /** To skip such a file would lose the rest of it. */
    private void refuseRepeatedStart(FileStore.Listed file, PipeLedger.Entry part) {
        String cause = "the file begins with all of " + part.origin() + ", which is loaded";
        if (input.onDuplicate() != FileInput.OnDuplicate.WARN) {
            throw new WarehouseException(
                    Location.of(file.origin()),
                    cause,
                    "remove those rows from it; or set on_duplicate: warn to load them again");
        }
        report.warn(file.origin() + ": " + cause + ", so those rows land again");
    }

    private boolean landLarge(Arrival arrival) {
        List<String> notes = new ArrayList<>();
        var rows = new AtomicLong();
        try {
            table.commitDirectly(arrival.file().origin(), arrival.version(), arrival.changed(), target -> {
                try {
                    records.load(arrival.file().origin(), arrival.content(), target, notes::add);
                    if (target.rows() == 0 || !store.heldStill(arrival.file())) {
                        throw new NotClean("it has no rows, or has changed");
                    }
                } catch (IOException | WarehouseException trouble) {
                    if (trouble instanceof DatabaseException failure
                            && failure.kind() != DatabaseException.Kind.REJECTED) {
                        throw failure;
                    }
                    throw new NotClean(String.valueOf(trouble.getMessage()));
                }
                rows.set(target.rows());
                return landed(arrival, target.nextPosition(), true, notes);
            });
            report.committed(rows.get(), 0);
            return true;
        } catch (NotClean why) {
            task.log().debug("-- " + arrival.file().origin() + " is read with care: " + why.getMessage());
            var still = new AtomicBoolean();
            inBatch(intake -> still.set(land(arrival, intake)));
            return still.get();
        }
    }

    private boolean land(Arrival arrival, PipeBatch.Intake intake) {
        FileStore.Listed file = arrival.file();
        Location location = Location.of(file.origin());
        PipeBatch.Part part = intake.open(file.origin(), arrival.version(), (line, why) -> {
            throw new WarehouseException(
                    location.atLine((int) Math.min(line, Integer.MAX_VALUE)),
                    why.reason(),
                    why.fix() + "; or set on_error: quarantine");
        });
        List<String> notes = new ArrayList<>();
        try {
            if (!records.read(file.origin(), arrival.content(), part, notes::add)) {
                tell("still empty");
                return true;
            }
        } catch (WarehouseException refusal) {
            if (refusal instanceof DatabaseException || heldStill(file)) {
                throw refusal;
            }
            return false;
        }
        if (!heldStill(file)) {
            return false;
        }
        if (arrival.changed().isPresent() && !part.hasGoodRows()) {
            if (part.nextPosition() > 0) {
                throw new WarehouseException(
                        location,
                        "the file has changed and now has only bad records, so its old rows are kept",
                        "mend it; with on_error: fail, the log names the first bad record");
            }
            notes.add("it now has no records, so its old rows are removed");
        }
        part.keep();
        arrival.changed().ifPresent(replaced::add);
        entries.add(landed(arrival, part.nextPosition(), part.hasGoodRows(), notes));
        return true;
    }

    private boolean heldStill(FileStore.Listed file) {
        try {
            return store.heldStill(file);
        } catch (IOException failure) {
            throw new WarehouseException(List.of(unreadable(file, failure)));
        }
    }

    private static Problem unreadable(FileStore.Listed file, IOException failure) {
        return new Problem(
                Location.of(file.origin()),
                "the file cannot be read: " + FileStore.describe(failure),
                "check its permissions, and run again");
    }

    /** Takes note of a file whose rows are about to be committed, and returns the entry to commit with them. */
    private PipeLedger.Entry landed(Arrival arrival, long nextPosition, boolean gaveRows, List<String> notes) {
        FileStore.Listed file = arrival.file();
        var entry = new PipeLedger.Entry(
                task.definition().name(),
                file.origin(),
                arrival.version(),
                file.stamp(),
                nextPosition,
                PipeLedger.Status.KEPT);
        loaded.replace(arrival.changed(), Optional.of(entry).filter(unused -> gaveRows));
        notes.forEach(note -> report.warn(file.origin() + ": " + note));
        tell(arrival.changed().isPresent() ? "replaced" : "loaded");
        return purge.release(file, entry, gaveRows);
    }

    private void tell(String what) {
        tally.merge(what, 1L, Long::sum);
    }
}
