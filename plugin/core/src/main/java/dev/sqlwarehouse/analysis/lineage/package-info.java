/** Traces a query's columns to those of the tables that it reads. */
@NullMarked
package dev.sqlwarehouse.analysis.lineage;

import org.jspecify.annotations.NullMarked;
