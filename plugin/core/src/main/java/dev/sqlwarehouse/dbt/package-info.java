/** Reads a dbt project into the same nodes as the plugin's own. */
@NullMarked
package dev.sqlwarehouse.dbt;

import org.jspecify.annotations.NullMarked;
