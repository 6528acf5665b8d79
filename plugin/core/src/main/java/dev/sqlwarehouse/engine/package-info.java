/** Defines what is needed of a database: a dialect to spell SQL, sessions to run it, and a lock. */
@NullMarked
package dev.sqlwarehouse.engine;

import org.jspecify.annotations.NullMarked;
