/** Traces column lineage across the nodes of a project. */
@NullMarked
package dev.sqlwarehouse.lineage;

import org.jspecify.annotations.NullMarked;
