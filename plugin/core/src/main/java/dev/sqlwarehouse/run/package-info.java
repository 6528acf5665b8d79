/** Builds selected nodes in graph order, in parallel, and gathers what became of each. */
@NullMarked
package dev.sqlwarehouse.run;

import org.jspecify.annotations.NullMarked;
