/** Contains the goals, free of Maven. */
@NullMarked
package dev.sqlwarehouse.app;

import org.jspecify.annotations.NullMarked;
