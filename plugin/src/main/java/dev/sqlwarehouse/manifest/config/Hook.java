package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.sql.Sql;

/** A user's statement. Unless told otherwise it commits with the node's rows, where the engine has transactions. */
public record Hook(Location location, Sql sql, boolean inTransaction) {}
