/** What a query reads, as far as JSqlParser can tell. It advises: nothing that it prints is run. */
@NullMarked
package dev.sqlwarehouse.analysis;

import org.jspecify.annotations.NullMarked;
