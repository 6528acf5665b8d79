/** Writes the documentation site: static pages, and the data that they show. */
@NullMarked
package dev.sqlwarehouse.report.site;

import org.jspecify.annotations.NullMarked;
