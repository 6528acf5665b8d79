/** Fits the records of a pipe, in any format, to its table's columns. */
@NullMarked
package dev.sqlwarehouse.ingest.records;

import org.jspecify.annotations.NullMarked;
