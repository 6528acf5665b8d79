/** Declares which keys a mapping takes. The loader checks these declarations, and the editors' JSON Schema is made of them. */
@NullMarked
package dev.sqlwarehouse.project.schema;

import org.jspecify.annotations.NullMarked;
