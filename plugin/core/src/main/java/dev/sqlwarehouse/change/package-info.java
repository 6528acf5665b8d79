/** Finds what differs from a built warehouse: plans, sandboxes and diffs. */
@NullMarked
package dev.sqlwarehouse.change;

import org.jspecify.annotations.NullMarked;
