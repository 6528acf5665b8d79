/** Implements the Python modules that dbt gives templates. */
@NullMarked
package dev.sqlwarehouse.template.jinja.modules;

import org.jspecify.annotations.NullMarked;
