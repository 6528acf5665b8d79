/** Keeps runs apart: a run holds the whole warehouse, or each node while it builds that. */
@NullMarked
package dev.sqlwarehouse.engine.lock;

import org.jspecify.annotations.NullMarked;
