/** This is the public API, and the only package that stays compatible. Start at {@link dev.sqlwarehouse.api.Warehouse}. */
@NullMarked
package dev.sqlwarehouse.api;

import org.jspecify.annotations.NullMarked;
