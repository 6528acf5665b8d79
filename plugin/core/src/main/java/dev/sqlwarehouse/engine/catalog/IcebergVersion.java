package dev.sqlwarehouse.engine.catalog;

/**
 * Names one state of an Iceberg table.
 *
 * @param commit a digest of its metadata file's name, which any change gives anew
 * @param snapshot names its rows, and lets them be read as they were
 * @param schema the id of the columns that the snapshot is read with
 */
public record IcebergVersion(String commit, String snapshot, String schema) {}
