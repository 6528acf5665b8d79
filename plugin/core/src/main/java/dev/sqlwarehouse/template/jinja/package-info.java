/** Interprets Jinja, in which dbt projects are written. */
@NullMarked
package dev.sqlwarehouse.template.jinja;

import org.jspecify.annotations.NullMarked;
