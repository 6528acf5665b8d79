/** Says how values are spelled wherever they outlive a run. A change here needs a migration. */
@NullMarked
package dev.sqlwarehouse.stored;

import org.jspecify.annotations.NullMarked;
