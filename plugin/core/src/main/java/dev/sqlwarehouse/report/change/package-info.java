/** Plans and diffs as text, Markdown and JSON. */
@NullMarked
package dev.sqlwarehouse.report.change;

import org.jspecify.annotations.NullMarked;
