package dev.sqlwarehouse.ingest.database;

import java.util.List;
import java.util.Set;

/**
 * Describes an application's table as one snapshot shows it.
 *
 * @param uniqueKeys the sets of columns that the database keeps unique and not NULL
 * @param generation changes when rows may have changed without a write, as by a new column or a TRUNCATE
 */
public record RemoteTable(
        List<RemoteColumn> columns, List<String> primaryKey, Set<Set<String>> uniqueKeys, String generation) {}
