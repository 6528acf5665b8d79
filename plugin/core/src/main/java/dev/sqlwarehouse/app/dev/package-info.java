/** Contains the goal that builds on each save. */
@NullMarked
package dev.sqlwarehouse.app.dev;

import org.jspecify.annotations.NullMarked;
