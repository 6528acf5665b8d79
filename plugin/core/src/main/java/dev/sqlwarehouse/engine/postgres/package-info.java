/** Runs projects on PostgreSQL 15 and later. */
@NullMarked
package dev.sqlwarehouse.engine.postgres;

import org.jspecify.annotations.NullMarked;
