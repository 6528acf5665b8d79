package dev.sqlwarehouse.project.pipe;

import dev.sqlwarehouse.diagnostic.Location;

/** Says where a pipe's records come from. */
public sealed interface PipeInput permits RecordInput, DatabaseInput {
    Location location();
}
