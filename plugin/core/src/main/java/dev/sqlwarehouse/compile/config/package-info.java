/** Reads config as it was written into its types, and refuses what is wrong in it. */
@NullMarked
package dev.sqlwarehouse.compile.config;

import org.jspecify.annotations.NullMarked;
