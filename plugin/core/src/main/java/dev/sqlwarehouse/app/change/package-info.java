/** Contains the goals for changing a project that is in production. */
@NullMarked
package dev.sqlwarehouse.app.change;

import org.jspecify.annotations.NullMarked;
