/** Tables that take a batch on each run: by key, by period, or from a stream. */
@NullMarked
package dev.sqlwarehouse.materialize.incremental;

import org.jspecify.annotations.NullMarked;
