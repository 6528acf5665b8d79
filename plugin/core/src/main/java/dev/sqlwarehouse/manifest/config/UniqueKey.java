package dev.sqlwarehouse.manifest.config;

import java.util.List;
import java.util.Optional;

/** Holds the columns that identify a row (none if there is no key), and the ORDER BY that picks among duplicates. */
public record UniqueKey(List<String> columns, Optional<String> dedupeBy) {}
