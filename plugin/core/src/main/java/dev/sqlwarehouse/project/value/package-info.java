/** Holds values from YAML and templates that know their line. */
@NullMarked
package dev.sqlwarehouse.project.value;

import org.jspecify.annotations.NullMarked;
