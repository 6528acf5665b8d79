/** Describes a compiled project: its nodes and their graph, and nothing that makes them. */
@NullMarked
package dev.sqlwarehouse.manifest;

import org.jspecify.annotations.NullMarked;
