package dev.sqlwarehouse.materialize.pipe;

import static dev.sqlwarehouse.diagnostic.Spelling.count;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.ingest.files.FileStore;
import dev.sqlwarehouse.state.PipeLedger;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Deletes files once their load has committed. The ledger says so before and after, as a crash may fall between. */
final class FilePurge {
    private final FileRun run;
    private final Map<FileStore.Listed, PipeLedger.Entry> released = new LinkedHashMap<>();
    private long purged;
    private long spared;
    private long rowless;

    FilePurge(FileRun run) {
        this.run = run;
    }

    /** Takes a file whose content is loaded, and returns the entry to commit before {@link #deleteReleased}. */
    PipeLedger.Entry release(FileStore.Listed file, PipeLedger.Entry entry, boolean gaveRows) {
        // Its writer may not have finished, and what could not be read may be readable only here.
        if (!gaveRows) {
            rowless += run.input().purges() ? 1 : 0;
            return entry.with(PipeLedger.Status.KEPT);
        }
        if (run.purges()) {
            released.put(file, entry);
            return entry.with(PipeLedger.Status.PURGING);
        }
        spared += run.input().purges() ? 1 : 0;
        return entry.with(PipeLedger.Status.KEPT);
    }

    void deleteReleased() {
        if (released.isEmpty()) {
            return;
        }
        run.table().verifyLock();
        List<PipeLedger.Entry> outcomes = new ArrayList<>();
        released.forEach((file, entry) -> outcomes.add(entry.with(delete(file, entry.version()))));
        released.clear();
        run.table().note(outcomes);
    }

    private PipeLedger.Status delete(FileStore.Listed file, String version) {
        try {
            if (run.store().delete(file, version)) {
                purged++;
                return PipeLedger.Status.PURGED;
            }
            run.report().warn(file.origin() + " changed after it was loaded, so it is not purged");
        } catch (IOException failure) {
            run.report()
                    .fail(List.of(new Problem(
                            Location.of(file.origin()),
                            "the file is loaded, but cannot be purged: " + FileStore.describe(failure),
                            "allow it to be deleted, or use after_load: keep; it will not be loaded twice")));
        }
        return PipeLedger.Status.KEPT;
    }

    void finish() {
        if (purged > 0) {
            run.report().detail(purged + " purged");
        }
        if (rowless > 0) {
            run.report().detail(rowless + " not purged, for want of a good row");
        }
        if (spared > 0) {
            run.report().warn("kept " + count(spared, "loaded file") + ", because warehouse.allowPurge is not set");
        }
    }
}
