/** Carries rows from the JVM or from a file into a table. */
@NullMarked
package dev.sqlwarehouse.engine.load;

import org.jspecify.annotations.NullMarked;
