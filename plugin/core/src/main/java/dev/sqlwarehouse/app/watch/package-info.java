/** Runs nodes as they fall due. */
@NullMarked
package dev.sqlwarehouse.app.watch;

import org.jspecify.annotations.NullMarked;
