/** Prints rows as a table, CSV or JSON. */
@NullMarked
package dev.sqlwarehouse.report.rows;

import org.jspecify.annotations.NullMarked;
