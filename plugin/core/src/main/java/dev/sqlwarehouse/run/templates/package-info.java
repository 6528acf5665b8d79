/** Renders, just before their nodes run, the templates that read the warehouse. */
@NullMarked
package dev.sqlwarehouse.run.templates;

import org.jspecify.annotations.NullMarked;
