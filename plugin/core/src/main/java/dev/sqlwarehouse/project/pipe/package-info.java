/** Pipes as YAML declares them. */
@NullMarked
package dev.sqlwarehouse.project.pipe;

import org.jspecify.annotations.NullMarked;
