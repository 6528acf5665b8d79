/** Rows on their way in from files: how a CSV file is laid out, what its cells mean, and which types hold them. */
@NullMarked
package dev.sqlwarehouse.ingest;

import org.jspecify.annotations.NullMarked;
