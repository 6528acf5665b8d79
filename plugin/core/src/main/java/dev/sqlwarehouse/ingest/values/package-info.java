/** Reads the numbers, dates and times that text spells, exactly. */
@NullMarked
package dev.sqlwarehouse.ingest.values;

import org.jspecify.annotations.NullMarked;
