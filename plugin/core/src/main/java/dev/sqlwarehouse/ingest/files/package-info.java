/** Lists, fetches and deletes a pipe's files, in a folder or a bucket. */
@NullMarked
package dev.sqlwarehouse.ingest.files;

import org.jspecify.annotations.NullMarked;
