/** Checks a seed file and infers its columns' types. */
@NullMarked
package dev.sqlwarehouse.ingest.seed;

import org.jspecify.annotations.NullMarked;
