/** Renames relations and columns in place. */
@NullMarked
package dev.sqlwarehouse.materialize.rename;

import org.jspecify.annotations.NullMarked;
