/** Writes the files that set up an editor for a project. */
@NullMarked
package dev.sqlwarehouse.report.editor;

import org.jspecify.annotations.NullMarked;
