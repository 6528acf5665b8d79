/** One mojo a goal. */
@NullMarked
package dev.sqlwarehouse.maven.mojo;

import org.jspecify.annotations.NullMarked;
