/** Binds a query's syntax tree to its inputs, with the types that the engine confirms, and turns it into operators. */
@NullMarked
package dev.sqlwarehouse.analysis.binding;

import org.jspecify.annotations.NullMarked;
