/** Provides the names that dbt gives a template. */
@NullMarked
package dev.sqlwarehouse.dbt.context;

import org.jspecify.annotations.NullMarked;
