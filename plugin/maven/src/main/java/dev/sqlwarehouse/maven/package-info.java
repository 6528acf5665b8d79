/** The mojos: Maven's settings, credentials and log, handed to the goals. */
@NullMarked
package dev.sqlwarehouse.maven;

import org.jspecify.annotations.NullMarked;
