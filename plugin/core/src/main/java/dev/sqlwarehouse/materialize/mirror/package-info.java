/** Keeps a source's table equal to a table in an application's database. */
@NullMarked
package dev.sqlwarehouse.materialize.mirror;

import org.jspecify.annotations.NullMarked;
