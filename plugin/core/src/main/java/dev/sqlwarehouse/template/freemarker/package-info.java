/** Implements the template language FreeMarker. */
@NullMarked
package dev.sqlwarehouse.template.freemarker;

import org.jspecify.annotations.NullMarked;
