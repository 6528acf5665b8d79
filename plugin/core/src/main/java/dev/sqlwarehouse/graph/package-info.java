/** Orders nodes, and picks some of them by selectors. */
@NullMarked
package dev.sqlwarehouse.graph;

import org.jspecify.annotations.NullMarked;
