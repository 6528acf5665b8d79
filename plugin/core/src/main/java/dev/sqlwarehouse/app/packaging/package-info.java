/** Packages a project as a program that needs only a Java runtime. */
@NullMarked
package dev.sqlwarehouse.app.packaging;

import org.jspecify.annotations.NullMarked;
