/** Describes users' mistakes, collects them, and keeps them free of secrets. */
@NullMarked
package dev.sqlwarehouse.diagnostic;

import org.jspecify.annotations.NullMarked;
