/** Splits CSV text into a header and rows, as people really save it. */
@NullMarked
package dev.sqlwarehouse.ingest.csv;

import org.jspecify.annotations.NullMarked;
