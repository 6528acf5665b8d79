/** Runs data tests, unit tests and freshness checks. */
@NullMarked
package dev.sqlwarehouse.run.tests;

import org.jspecify.annotations.NullMarked;
