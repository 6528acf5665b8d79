/** Binds a query's tree to its inputs, with the types that the engine confirms, and gives its steps. */
@NullMarked
package dev.sqlwarehouse.analysis.binding;

import org.jspecify.annotations.NullMarked;
