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
import dev.sqlwarehouse.materialize.pipe.FileTriage.Arrival;
import dev.sqlwarehouse.state.PipeLedger;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Loads the files that a table does not have yet. A file lands whole or not at all, and a bad one stops no other. */
final class FileLoads {
    private static final int MOST_FILES_A_LOAD = 500;

    private final FileRun run;
    private final FileStore store;
    private final PipeTable table;
    private final PipeReport report;
    private final FileRecords records;
    private final Supplier<PipeBatch> batches;
    private final LoadedFiles loaded;
    private final FilePurge purge;
    private final FileTriage triage;
    private final List<PipeLedger.Entry> entries = new ArrayList<>();
    private final List<PipeLedger.Entry> replaced = new ArrayList<>();

    private final AtomicLong bytesDone = new AtomicLong();

    private FileLoads(FileRun run, FileRecords records, Supplier<PipeBatch> batches, LoadedFiles loaded) {
        this.run = run;
        this.store = run.store();
        this.table = run.table();
        this.report = run.report();
        this.records = records;
        this.batches = batches;
        this.loaded = loaded;
        this.purge = new FilePurge(run);
        this.triage = new FileTriage(run, loaded, purge, entries::add);
    }

    static void run(FileRun run, FileRecords records, Supplier<PipeBatch> batches) throws IOException {
        List<FileStore.Listed> listed = run.store().list();
        if (listed.isEmpty()) {
            run.report().detail("no file matches " + run.input().path().text());
            return;
        }
        var loaded = new LoadedFiles(listed, run);
        var moves = new FileMoves(run.pipe(), listed, run.input(), run.store(), loaded);
        run.report().fail(moves.doubts());
        if (moves.count() > 0) {
            run.table().note(moves.entries());
            run.report().detail(count(moves.count(), "file") + " only moved");
            loaded = new LoadedFiles(listed, run);
        }
        new FileLoads(run, records, batches, loaded)
                .loadNew(listed.stream().filter(file -> !moves.withholds(file)).toList());
    }

    private void loadNew(List<FileStore.Listed> listed) {
        load(listed.stream().filter(triage::needsReading).toList());
        // A file was skipped only because another gave its rows, and that one may have been replaced since.
        load(listed.stream().filter(loaded::hasLostItsTwin).toList());
        report.detailFiles();
        purge.finish();
    }

    /** Small files share a load. A large one has its own, so that it can go straight into the table. */
    private void load(List<FileStore.Listed> files) {
        Deque<FileStore.Listed> unread = new ArrayDeque<>(files);
        double total =
                Math.max(1, files.stream().mapToLong(FileStore.Listed::size).sum());
        bytesDone.set(0);
        table.measureBy(
                () -> OptionalDouble.of((bytesDone.get() + records.position().orElse(0)) / total));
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
                        table.failIfCancelled();
                        bytes += unread.element().size();
                        attempt(unread.remove(), arrival -> land(arrival, intake));
                    }
                });
            }
            purge.deleteReleased();
        }
    }

    private boolean isLarge(FileStore.Listed file) {
        return file.size() >= run.rules().largeFile();
    }

    private void inBatch(Consumer<PipeBatch.Intake> reader) {
        try (PipeBatch batch = batches.get()) {
            batch.stage(reader);
            batch.commit(replaced, entries);
        }
        entries.clear();
        replaced.clear();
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
        bytesDone.addAndGet(file.size());
    }

    /** Returns false if the file did not hold still. */
    private boolean read(FileStore.Listed file, Path content, Predicate<Arrival> lander) throws IOException {
        if (triage.waitsForLineBreak(file, content)) {
            return true;
        }
        FileVersion found = loaded.versionOf(content);
        return store.heldStill(file)
                && triage.admit(file, content, found).map(lander::test).orElse(true);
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
            table.debug("-- " + arrival.file().origin() + " is read with care: " + why.getMessage());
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
                report.countFile("still empty");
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
                run.pipe(), file.origin(), arrival.version(), file.stamp(), nextPosition, PipeLedger.Status.KEPT);
        arrival.changed().ifPresent(loaded::removeContent);
        if (gaveRows) {
            loaded.addContent(entry);
        }
        notes.forEach(note -> report.warn(file.origin() + ": " + note));
        report.countFile(arrival.changed().isPresent() ? "replaced" : "loaded");
        return purge.release(file, entry, gaveRows);
    }
}
