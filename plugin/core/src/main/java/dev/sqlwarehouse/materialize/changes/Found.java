package dev.sqlwarehouse.materialize.changes;

import dev.sqlwarehouse.state.position.InputPosition;

/** Holds how far an input is read now, and what lies between that and the last position. */
public record Found(InputPosition.Progress progress, TableChange change) {}
