/** Holds deltas, and the logs from which both dynamic tables and streams read them. */
@NullMarked
package dev.sqlwarehouse.materialize.changes;

import org.jspecify.annotations.NullMarked;
