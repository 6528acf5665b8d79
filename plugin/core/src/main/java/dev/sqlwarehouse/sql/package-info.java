/** Holds names, types and SQL text, as far as they are the same on every engine. */
@NullMarked
package dev.sqlwarehouse.sql;

import org.jspecify.annotations.NullMarked;
