/** Completes the entries of a manifest with what only a dbt project's files say. */
@NullMarked
package dev.sqlwarehouse.dbt.describe;

import org.jspecify.annotations.NullMarked;
