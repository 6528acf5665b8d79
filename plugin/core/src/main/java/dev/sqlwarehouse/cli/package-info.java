/** Implements the packaged program on top of the public API. */
@NullMarked
package dev.sqlwarehouse.cli;

import org.jspecify.annotations.NullMarked;
