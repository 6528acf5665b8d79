/** Describes the tables, views and indexes that a database holds. */
@NullMarked
package dev.sqlwarehouse.engine.catalog;

import org.jspecify.annotations.NullMarked;
