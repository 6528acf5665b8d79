/** FreeMarker as a template language. */
@NullMarked
package dev.sqlwarehouse.template.freemarker;

import org.jspecify.annotations.NullMarked;
