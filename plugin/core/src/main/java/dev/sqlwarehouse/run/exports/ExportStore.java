package dev.sqlwarehouse.run.exports;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.config.Export;
import dev.sqlwarehouse.sql.Relation;

/** Writes and finds the files of exports. */
public interface ExportStore {
    boolean exists(Export export);

    /** The file appears whole, or not at all. Returns its rows. */
    long write(Session session, Relation table, Export export);
}
