package dev.sqlwarehouse.run;

import dev.sqlwarehouse.compile.Manifest;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.materialize.RunOptions;
import java.time.Clock;
import java.util.Set;

/** What to build, and how. {@code selected} holds only nodes that can run. */
public record RunRequest(
        Manifest manifest,
        Set<String> selected,
        String stateSchema,
        RunOptions options,
        int threads,
        boolean failFast,
        Clock clock,
        Log log) {}
