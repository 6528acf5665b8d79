/** Hands a node's published rows on as a file. */
@NullMarked
package dev.sqlwarehouse.run.exports;

import org.jspecify.annotations.NullMarked;
