/** Defines what every planner works with: a target, a staging area, and the plan that it returns. */
@NullMarked
package dev.sqlwarehouse.materialize.plan;

import org.jspecify.annotations.NullMarked;
