/** Contains one class for each goal, or family of goals. */
@NullMarked
package dev.sqlwarehouse.app.goals;

import org.jspecify.annotations.NullMarked;
