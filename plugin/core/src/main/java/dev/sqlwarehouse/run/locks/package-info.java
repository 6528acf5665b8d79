/** Holds each node for its build, and catches up with what other runs have written. */
@NullMarked
package dev.sqlwarehouse.run.locks;

import org.jspecify.annotations.NullMarked;
