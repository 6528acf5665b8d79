/** Holds each node's configuration, typed. */
@NullMarked
package dev.sqlwarehouse.manifest.config;

import org.jspecify.annotations.NullMarked;
