/** Reads a table of an application's database, and PostgreSQL's log of its changes. */
@NullMarked
package dev.sqlwarehouse.ingest.database;

import org.jspecify.annotations.NullMarked;
