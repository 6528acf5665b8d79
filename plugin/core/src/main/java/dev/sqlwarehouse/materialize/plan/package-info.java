/** What every planner works with: a target, a workbench to stage rows on, and the plan that it returns. */
@NullMarked
package dev.sqlwarehouse.materialize.plan;

import org.jspecify.annotations.NullMarked;
