/** Hands Maven's settings, credentials and log to the goals. */
@NullMarked
package dev.sqlwarehouse.maven;

import org.jspecify.annotations.NullMarked;
