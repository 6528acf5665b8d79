package dev.sqlwarehouse.materialize.pipe;

import static dev.sqlwarehouse.diagnostic.Spelling.count;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.ingest.files.FileStore;
import dev.sqlwarehouse.project.pipe.FileInput;
import dev.sqlwarehouse.state.PipeLedger;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Deletes files once their load has committed. The ledger says so before and after, as a crash may fall between. */
final class FilePurge {
    private final PipeLoader.Task task;
    private final FileInput input;
    private final FileStore store;
    private final PipeTable table;
    private final PipeReport report;
    private final Map<FileStore.Listed, PipeLedger.Entry> released = new LinkedHashMap<>();
    private long purged;
    private long spared;
    private long rowless;

    FilePurge(PipeLoader.Task task, FileInput input, FileStore store, PipeTable table, PipeReport report) {
        this.task = task;
        this.input = input;
        this.store = store;
        this.table = table;
        this.report = report;
    }

    /** Takes a file whose content is loaded, and returns the entry to commit before {@link #deleteReleased}. */
    PipeLedger.Entry release(FileStore.Listed file, PipeLedger.Entry entry, boolean gaveRows) {
        // Its writer may not have finished, and what could not be read may be readable only here.
        if (!gaveRows) {
            rowless += input.purges() ? 1 : 0;
            return entry.with(PipeLedger.Status.KEPT);
        }
        if (input.purges() && task.allowPurge()) {
            released.put(file, entry);
            return entry.with(PipeLedger.Status.PURGING);
        }
        spared += input.purges() ? 1 : 0;
        return entry.with(PipeLedger.Status.KEPT);
    }

    void deleteReleased() {
        if (released.isEmpty()) {
            return;
        }
        task.publisher().verifyLock();
        List<PipeLedger.Entry> outcomes = new ArrayList<>();
        released.forEach((file, entry) -> outcomes.add(entry.with(delete(file, entry.version()))));
        released.clear();
        table.note(outcomes);
    }

    private PipeLedger.Status delete(FileStore.Listed file, String version) {
        try {
            if (store.delete(file, version)) {
                purged++;
                return PipeLedger.Status.PURGED;
            }
            report.warn(file.origin() + " changed after it was loaded, so it is not purged");
        } catch (IOException failure) {
            report.fail(List.of(new Problem(
                    Location.of(file.origin()),
                    "the file is loaded, but cannot be purged: " + FileStore.describe(failure),
                    "allow it to be deleted, or use after_load: keep; it will not be loaded twice")));
        }
        return PipeLedger.Status.KEPT;
    }

    void finish() {
        if (purged > 0) {
            report.detail(purged + " purged");
        }
        if (rowless > 0) {
            report.detail(rowless + " not purged, for want of a good row");
        }
        if (spared > 0) {
            report.warn("kept " + count(spared, "loaded file") + ", because warehouse.allowPurge is not set");
        }
    }
}
