/** Represents a query as operators of relational algebra, whose expressions stay in the user's own words. */
@NullMarked
package dev.sqlwarehouse.analysis.algebra;

import org.jspecify.annotations.NullMarked;
