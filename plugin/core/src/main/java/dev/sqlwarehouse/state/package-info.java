/** Keeps what the plugin remembers, in tables of its own in the warehouse. */
@NullMarked
package dev.sqlwarehouse.state;

import org.jspecify.annotations.NullMarked;
