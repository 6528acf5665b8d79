/** How a user's mistake is described, collected and kept free of secrets. */
@NullMarked
package dev.sqlwarehouse.diagnostic;

import org.jspecify.annotations.NullMarked;
