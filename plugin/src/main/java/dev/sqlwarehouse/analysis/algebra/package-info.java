/** A query as relational operators over typed columns, as far as it is understood in full. */
@NullMarked
package dev.sqlwarehouse.analysis.algebra;

import org.jspecify.annotations.NullMarked;
