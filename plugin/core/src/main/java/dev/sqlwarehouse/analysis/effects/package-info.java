/** Classifies users' own statements by what they write and set. A statement that is not understood may do anything. */
@NullMarked
package dev.sqlwarehouse.analysis.effects;

import org.jspecify.annotations.NullMarked;
