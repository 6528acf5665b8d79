/** Turns a project into a manifest: every node rendered, configured and linked, once. */
@NullMarked
package dev.sqlwarehouse.compile;

import org.jspecify.annotations.NullMarked;
