/** Turns a profile's target into a JDBC connection that reaches the same place with the same protection. */
@NullMarked
package dev.sqlwarehouse.dbt.connection;

import org.jspecify.annotations.NullMarked;
