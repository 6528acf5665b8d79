/** A query's syntax as a tree of spans, which lineage and refresh both read. */
@NullMarked
package dev.sqlwarehouse.analysis.tree;

import org.jspecify.annotations.NullMarked;
