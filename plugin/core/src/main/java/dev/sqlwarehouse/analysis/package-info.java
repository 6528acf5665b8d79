/**
 * Reads SQL without running it: its syntax tree, its effects, its column lineage, and the design of its refresh. This package
 * itself finds the tables that a query names, with JSqlParser.
 */
@NullMarked
package dev.sqlwarehouse.analysis;

import org.jspecify.annotations.NullMarked;
