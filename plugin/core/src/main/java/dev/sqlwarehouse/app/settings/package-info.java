/** Defines the settings, where each may be given, and which of those wins. */
@NullMarked
package dev.sqlwarehouse.app.settings;

import org.jspecify.annotations.NullMarked;
