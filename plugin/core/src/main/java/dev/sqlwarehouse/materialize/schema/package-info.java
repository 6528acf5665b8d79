/** Checks a table's columns, keys, indexes and contract, and changes them for new rows. */
@NullMarked
package dev.sqlwarehouse.materialize.schema;

import org.jspecify.annotations.NullMarked;
