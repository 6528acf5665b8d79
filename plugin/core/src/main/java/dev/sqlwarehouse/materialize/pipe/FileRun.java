package dev.sqlwarehouse.materialize.pipe;

import dev.sqlwarehouse.ingest.files.FileStore;
import dev.sqlwarehouse.project.pipe.FileInput;
import java.time.Instant;

/** Describes one run of a pipe over its files: what it reads, by which rules, where the rows go, and what it tells. */
record FileRun(
        String pipe,
        FileInput input,
        PipeLoader.FileRules rules,
        Instant now,
        FileStore store,
        PipeTable table,
        PipeReport report) {
    boolean purges() {
        return input.purges() && rules.allowPurge();
    }
}
