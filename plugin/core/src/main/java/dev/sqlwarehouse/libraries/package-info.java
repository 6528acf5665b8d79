/** Names the libraries that only some projects need, and puts them on the class path. */
@NullMarked
package dev.sqlwarehouse.libraries;

import org.jspecify.annotations.NullMarked;
