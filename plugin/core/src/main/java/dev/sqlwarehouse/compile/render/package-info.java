/** Renders each node's template against the project's references. */
@NullMarked
package dev.sqlwarehouse.compile.render;

import org.jspecify.annotations.NullMarked;
