/** Reads a project's files into immutable definitions that remember where they were written. */
@NullMarked
package dev.sqlwarehouse.project;

import org.jspecify.annotations.NullMarked;
