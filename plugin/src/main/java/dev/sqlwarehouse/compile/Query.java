package dev.sqlwarehouse.compile;

import dev.sqlwarehouse.project.TextFile;

/** Compiled SQL, ready to run, and the file that it came from. */
public record Query(String sql, TextFile template) {}
