/** Renders FreeMarker templates into SQL, in a sandbox and within limits. */
@NullMarked
package dev.sqlwarehouse.template;

import org.jspecify.annotations.NullMarked;
