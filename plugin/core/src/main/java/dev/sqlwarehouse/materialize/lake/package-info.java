/** Holds what a refresh does only on Iceberg tables, where snapshots tell what changed and statements are what costs. */
@NullMarked
package dev.sqlwarehouse.materialize.lake;

import org.jspecify.annotations.NullMarked;
