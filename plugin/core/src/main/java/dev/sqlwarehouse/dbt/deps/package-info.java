/** Fetches a dbt project's packages. */
@NullMarked
package dev.sqlwarehouse.dbt.deps;

import org.jspecify.annotations.NullMarked;
