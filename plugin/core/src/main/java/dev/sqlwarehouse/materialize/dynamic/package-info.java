/** Tables that are refreshed where their inputs changed. */
@NullMarked
package dev.sqlwarehouse.materialize.dynamic;

import org.jspecify.annotations.NullMarked;
