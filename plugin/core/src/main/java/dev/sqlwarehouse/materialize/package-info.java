/**
 * Says what it means to build each kind of node. A planner prepares and checks rows out of sight, and returns the steps that
 * publish them.
 */
@NullMarked
package dev.sqlwarehouse.materialize;

import org.jspecify.annotations.NullMarked;
