/** The order of nodes, and the selectors that pick some of them. */
@NullMarked
package dev.sqlwarehouse.graph;

import org.jspecify.annotations.NullMarked;
