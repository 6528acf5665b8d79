/** Writes what a run tells people and other tools: the console, and the files under target. */
@NullMarked
package dev.sqlwarehouse.report;

import org.jspecify.annotations.NullMarked;
