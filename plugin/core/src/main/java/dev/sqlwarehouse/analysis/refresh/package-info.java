/** Proves by which columns a query can be refreshed in parts. */
@NullMarked
package dev.sqlwarehouse.analysis.refresh;

import org.jspecify.annotations.NullMarked;
