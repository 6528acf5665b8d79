/** Provides the functions that templates call, and the output and limits that every template language shares. */
@NullMarked
package dev.sqlwarehouse.template;

import org.jspecify.annotations.NullMarked;
