/** Keeps slowly changing dimensions of type 2. */
@NullMarked
package dev.sqlwarehouse.materialize.snapshot;

import org.jspecify.annotations.NullMarked;
