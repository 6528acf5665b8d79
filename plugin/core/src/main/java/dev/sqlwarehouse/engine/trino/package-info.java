/** Runs projects on Trino with an Iceberg catalog. */
@NullMarked
package dev.sqlwarehouse.engine.trino;

import org.jspecify.annotations.NullMarked;
