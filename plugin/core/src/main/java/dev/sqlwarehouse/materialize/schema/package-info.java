/** A table's columns, keys, indexes and contract, checked and changed for new rows. */
@NullMarked
package dev.sqlwarehouse.materialize.schema;

import org.jspecify.annotations.NullMarked;
