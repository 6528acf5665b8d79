package dev.sqlwarehouse.materialize.pipe;

import static dev.sqlwarehouse.diagnostic.Spelling.count;
import static java.util.Objects.requireNonNull;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.ingest.files.FileStore;
import dev.sqlwarehouse.ingest.files.FileVersion;
import dev.sqlwarehouse.ingest.records.FileRecords;
import dev.sqlwarehouse.ingest.records.RecordShape;
import dev.sqlwarehouse.project.pipe.FileInput;
import dev.sqlwarehouse.state.PipeLedger;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Loads the files that a table does not have yet. A file lands whole or not at all, and a bad one stops no other. */
final class FileLoads {
    private static final int MOST_FILES_A_LOAD = 500;
    private static final String IGNORED = "ignored ";
    private static final String DUPLICATE = "duplicate ";

    private final PipeLoader.Task task;
    private final FileInput input;
    private final FileStore store;
    private final FileRecords records;
    private final PipeReport report;
    private final FilePurge purge;
    private final Map<String, PipeLedger.Entry> known = new HashMap<>();
    private final Map<String, PipeLedger.Entry> byContent = new HashMap<>();
    private Set<List<String>> onlyQuarantined = Set.of();
    private final List<PipeLedger.Entry> entries = new ArrayList<>();
    private final List<PipeLedger.Entry> replaced = new ArrayList<>();
    private final Map<String, Long> tally = new LinkedHashMap<>();

    private FileLoads(
            PipeLoader.Task task,
            FileInput input,
            FileStore store,
            FileRecords records,
            PipeReport report,
            FilePurge purge) {
        this.task = task;
        this.input = input;
        this.store = store;
        this.records = records;
        this.report = report;
        this.purge = purge;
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
            var purge = new FilePurge(task, input, store, table, report);
            new FileLoads(task, input, store, new FileRecords(input, shape), report, purge)
                    .load(store.list(), table, batches);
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

    private void load(List<FileStore.Listed> listed, PipeTable table, Supplier<PipeBatch> batches) {
        if (listed.isEmpty()) {
            report.detail("no file matches " + input.path().text());
            return;
        }
        readLedger(listed, table);
        List<FileStore.Listed> unread =
                listed.stream().filter(this::needsReading).toList();
        table.note(entries);
        purge.deleteReleased();
        load(unread.iterator(), batches);
        // A file was skipped only because another gave its rows, and that one may have been replaced since.
        load(listed.stream().filter(this::hasLostItsTwin).toList().iterator(), batches);
        tally.forEach((what, files) -> report.detail(count(files, "file") + " " + what));
        purge.finish();
    }

    private void load(Iterator<FileStore.Listed> unread, Supplier<PipeBatch> batches) {
        while (unread.hasNext()) {
            entries.clear();
            replaced.clear();
            try (PipeBatch batch = batches.get()) {
                batch.stage(intake -> {
                    long bytes = 0;
                    for (int files = 0;
                            unread.hasNext() && files < MOST_FILES_A_LOAD && bytes < PipeBatch.MOST_BYTES;
                            files++) {
                        batch.failIfCancelled();
                        FileStore.Listed file = unread.next();
                        bytes += file.size();
                        attempt(file, intake);
                    }
                });
                batch.commit(replaced, entries);
            }
            purge.deleteReleased();
        }
    }

    private boolean wasSkipped(FileStore.Listed file) {
        PipeLedger.Entry entry = known.get(file.origin());
        return entry != null && entry.stamp().equals(DUPLICATE + file.stamp());
    }

    private boolean hasLostItsTwin(FileStore.Listed file) {
        return wasSkipped(file)
                && !byContent.containsKey(
                        requireNonNull(known.get(file.origin())).version());
    }

    private void readLedger(List<FileStore.Listed> listed, PipeTable table) {
        List<PipeLedger.Entry> all = table.entries(origin -> true);
        all.forEach(entry -> known.put(entry.origin(), entry));
        boolean asksAgain = listed.stream()
                .anyMatch(file -> Optional.ofNullable(known.get(file.origin()))
                        .filter(entry -> input.purges() || !entry.stamp().equals(file.stamp()))
                        .isPresent());
        onlyQuarantined = asksAgain ? table.onlyQuarantined() : Set.of();
        // An earlier version of a file that was kept has been replaced.
        all.stream()
                .filter(entry -> entry.pipe().equals(task.definition().name()) && gaveRows(entry))
                .filter(entry -> entry.status() != PipeLedger.Status.KEPT || entry.equals(known.get(entry.origin())))
                .forEach(entry -> byContent.putIfAbsent(entry.version(), entry));
    }

    private boolean gaveRows(PipeLedger.Entry entry) {
        return entry.nextPosition() > 0 && !onlyQuarantined.contains(List.of(entry.origin(), entry.version()));
    }

    private boolean needsReading(FileStore.Listed file) {
        PipeLedger.Entry entry = known.get(file.origin());
        if (wasSkipped(file)) {
            return false;
        }
        // Size and time are no proof, so a file is never deleted on their word.
        if (entry != null
                && entry.stamp().equals(file.stamp())
                && entry.status() == PipeLedger.Status.KEPT
                && !(input.purges() && task.allowPurge() && gaveRows(entry))) {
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
        return purge.release(file, entry.withStamp(file.stamp()), gaveRows(entry));
    }

    private void attempt(FileStore.Listed file, PipeBatch.Intake intake) {
        try {
            Optional<Path> content = store.fetch(file);
            if (content.isEmpty() || !read(file, content.get(), intake)) {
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
        } catch (InvalidPathException unspellable) {
            report.fail(List.of(new Problem(
                    Location.of(file.origin()),
                    "the file's name cannot be read in this locale",
                    "run Maven in a UTF-8 locale, as with LC_ALL=C.UTF-8")));
        } catch (IOException failure) {
            report.fail(List.of(new Problem(
                    Location.of(file.origin()),
                    "the file cannot be read: " + FileStore.describe(failure),
                    "check its permissions, and run again")));
        }
    }

    /** Returns whether the file is to land although its content has already. */
    private boolean landsAsDuplicate(FileStore.Listed file, PipeLedger.Entry twin) {
        boolean namesake = twin.origin().equals(file.origin());
        String cause = "the file has the same content as " + (namesake ? "an earlier one of that name" : twin.origin())
                + ", which is loaded";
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
                DUPLICATE + file.stamp(),
                0,
                PipeLedger.Status.KEPT);
        entries.add(skipped);
        known.put(file.origin(), skipped);
        return false;
    }

    /** Returns false if the file did not hold still. */
    private boolean read(FileStore.Listed file, Path content, PipeBatch.Intake intake) throws IOException {
        String version = FileVersion.of(content);
        if (!store.heldStill(file)) {
            return false;
        }
        PipeLedger.Entry before = known.get(file.origin());
        if (before != null
                && before.version().equals(version)
                && !before.stamp().startsWith(DUPLICATE)) {
            entries.add(alreadyLoaded(file, before));
            return true;
        }
        Optional<PipeLedger.Entry> changed =
                before != null && isSameFile(before, content) ? Optional.of(before) : Optional.empty();
        if (changed.isPresent() && input.onChange() == FileInput.OnChange.FAIL) {
            throw new WarehouseException(
                    Location.of(file.origin()),
                    "the file has changed since it was loaded",
                    "put new rows in a new file and restore this one; or set on_change: replace to load it in place of its old rows, or ignore to keep those");
        }
        if (changed.isPresent() && input.onChange() == FileInput.OnChange.IGNORE) {
            tell("changed and ignored");
            // The mark keeps it from passing for the loaded content, which a purge would delete.
            entries.add(changed.get().withStamp(IGNORED + file.stamp()));
            return true;
        }
        PipeLedger.Entry twin = byContent.get(version);
        if (changed.isEmpty() && twin != null && !landsAsDuplicate(file, twin)) {
            return true;
        }
        return land(file, content, version, changed, intake);
    }

    /** Whether other content under a loaded name is a change, and not a new file. */
    private boolean isSameFile(PipeLedger.Entry before, Path content) throws IOException {
        return gaveRows(before)
                && (before.status() == PipeLedger.Status.KEPT
                        || (before.status() == PipeLedger.Status.PURGING
                                && FileVersion.continues(content, before.version())));
    }

    private boolean land(
            FileStore.Listed file,
            Path content,
            String version,
            Optional<PipeLedger.Entry> changed,
            PipeBatch.Intake intake)
            throws IOException {
        Location location = Location.of(file.origin());
        PipeBatch.Part part = intake.open(file.origin(), version, (line, why) -> {
            throw new WarehouseException(
                    location.atLine((int) Math.min(line, Integer.MAX_VALUE)),
                    why.reason(),
                    why.fix() + "; or set on_error: quarantine");
        });
        List<String> notes = new ArrayList<>();
        try {
            if (!records.read(file.origin(), content, part, notes::add)) {
                tell("still empty");
                return true;
            }
        } catch (WarehouseException refusal) {
            if (refusal instanceof DatabaseException || store.heldStill(file)) {
                throw refusal;
            }
            return false;
        }
        if (!store.heldStill(file)) {
            return false;
        }
        if (changed.isPresent() && !part.hasGoodRows()) {
            if (part.nextPosition() > 0) {
                throw new WarehouseException(
                        location,
                        "the file has changed and now has only bad records, so its old rows are kept",
                        "mend it; with on_error: fail, the log names the first bad record");
            }
            notes.add("it now has no records, so its old rows are removed");
        }
        part.keep();
        var landed = new PipeLedger.Entry(
                task.definition().name(),
                file.origin(),
                version,
                file.stamp(),
                part.nextPosition(),
                PipeLedger.Status.KEPT);
        changed.ifPresent(old -> byContent.computeIfPresent(
                old.version(), (same, twin) -> twin.origin().equals(old.origin()) ? null : twin));
        if (part.hasGoodRows()) {
            byContent.putIfAbsent(version, landed);
        }
        notes.forEach(note -> report.warn(location + ": " + note));
        changed.ifPresent(replaced::add);
        tell(changed.isPresent() ? "replaced" : "loaded");
        entries.add(purge.release(file, landed, part.hasGoodRows()));
        return true;
    }

    private void tell(String what) {
        tally.merge(what, 1L, Long::sum);
    }
}
