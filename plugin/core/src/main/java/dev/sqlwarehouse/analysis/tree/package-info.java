/** Parses a query into a tree of spans, which lineage and refresh both read. */
@NullMarked
package dev.sqlwarehouse.analysis.tree;

import org.jspecify.annotations.NullMarked;
