/** Turns a project's files into a manifest. */
@NullMarked
package dev.sqlwarehouse.compile;

import org.jspecify.annotations.NullMarked;
