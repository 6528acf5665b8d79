/** Holds a record and a codec for each kind of position. A change to a codec needs a migration. */
@NullMarked
package dev.sqlwarehouse.state.position;

import org.jspecify.annotations.NullMarked;
