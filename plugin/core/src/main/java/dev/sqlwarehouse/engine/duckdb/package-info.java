/** Runs projects on embedded DuckDB. */
@NullMarked
package dev.sqlwarehouse.engine.duckdb;

import org.jspecify.annotations.NullMarked;
