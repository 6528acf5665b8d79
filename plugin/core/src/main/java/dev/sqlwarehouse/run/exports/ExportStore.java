package dev.sqlwarehouse.run.exports;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.manifest.config.Export;
import dev.sqlwarehouse.sql.Relation;
import java.util.Optional;

/** Writes and finds the files of exports. */
public interface ExportStore {
    /** Returns a text that changes whenever the file is written, by whomever. The result is empty if there is no file. */
    Optional<String> versionOf(Export export);

    /** The file appears whole, or not at all. It is written {@code again} if this warehouse wrote it before. Returns its rows. */
    long write(Session session, Relation table, Export export, boolean again);
}
