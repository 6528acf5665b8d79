/** Lands the records of files and topics exactly once. */
@NullMarked
package dev.sqlwarehouse.materialize.pipe;

import org.jspecify.annotations.NullMarked;
