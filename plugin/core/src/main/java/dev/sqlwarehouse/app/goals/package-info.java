/** One class a goal, or a family of goals. */
@NullMarked
package dev.sqlwarehouse.app.goals;

import org.jspecify.annotations.NullMarked;
