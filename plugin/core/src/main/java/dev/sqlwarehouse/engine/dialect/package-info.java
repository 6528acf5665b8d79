/** Describes how engines spell SQL, and the values that planners hand them to spell. */
@NullMarked
package dev.sqlwarehouse.engine.dialect;

import org.jspecify.annotations.NullMarked;
