/** Reads dbt's files: the project, its packages, its profile and its properties. */
@NullMarked
package dev.sqlwarehouse.dbt.project;

import org.jspecify.annotations.NullMarked;
