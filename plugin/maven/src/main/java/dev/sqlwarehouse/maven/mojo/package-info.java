/** Holds one mojo for each goal. */
@NullMarked
package dev.sqlwarehouse.maven.mojo;

import org.jspecify.annotations.NullMarked;
