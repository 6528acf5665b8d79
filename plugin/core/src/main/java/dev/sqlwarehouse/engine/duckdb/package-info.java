/** Embedded DuckDB. */
@NullMarked
package dev.sqlwarehouse.engine.duckdb;

import org.jspecify.annotations.NullMarked;
