/** Orders a run, and provides the threads that work through it. */
@NullMarked
package dev.sqlwarehouse.run.queue;

import org.jspecify.annotations.NullMarked;
