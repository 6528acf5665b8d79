package dev.sqlwarehouse.run;

import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.ingest.Libraries;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.materialize.plan.RunOptions;
import dev.sqlwarehouse.run.templates.Confinement;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Set;

/** What to work on, and how. {@code selected} holds only nodes that can run. */
public record RunRequest(
        Manifest manifest,
        Set<String> selected,
        String stateSchema,
        Confinement confinement,
        RunOptions options,
        PipeSurroundings pipes,
        int threads,
        boolean failFast,
        Clock clock,
        Log log) {

    /** What pipes need from outside the warehouse. From {@code largeFile} bytes on, a clean file is loaded directly. */
    public record PipeSurroundings(
            Path baseDirectory,
            boolean allowPurge,
            long largeFile,
            Map<String, String> environment,
            Secrets secrets,
            Libraries libraries) {}
}
