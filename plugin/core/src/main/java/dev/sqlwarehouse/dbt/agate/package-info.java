/** Provides a query's rows as the tables of agate, which are what dbt gives a template. */
@NullMarked
package dev.sqlwarehouse.dbt.agate;

import org.jspecify.annotations.NullMarked;
