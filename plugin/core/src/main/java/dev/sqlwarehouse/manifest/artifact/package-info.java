/** Describes a project's nodes as dbt's manifest does, for artifacts and for templates alike. */
@NullMarked
package dev.sqlwarehouse.manifest.artifact;

import org.jspecify.annotations.NullMarked;
