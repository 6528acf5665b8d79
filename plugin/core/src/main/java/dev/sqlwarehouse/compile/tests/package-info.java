/** Makes nodes of the data tests and unit tests that YAML declares. */
@NullMarked
package dev.sqlwarehouse.compile.tests;

import org.jspecify.annotations.NullMarked;
