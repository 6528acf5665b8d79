package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Token;

/** Spells names so that two are equal just where the engine takes them for the same. */
record Names(Dialect dialect) {
    String of(Token name) {
        return of(name.exactName());
    }

    String of(String label) {
        return dialect.identity(new Relation("", label)).name();
    }
}
