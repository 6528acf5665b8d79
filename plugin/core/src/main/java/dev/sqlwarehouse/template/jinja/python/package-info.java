/** Implements Python's values, with their methods and operators. */
@NullMarked
package dev.sqlwarehouse.template.jinja.python;

import org.jspecify.annotations.NullMarked;
