package dev.sqlwarehouse.run;

import dev.sqlwarehouse.engine.Database;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.lock.LockKeys;
import dev.sqlwarehouse.materialize.plan.ScratchNames;
import dev.sqlwarehouse.sql.Relation;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Drops the scratch relations that a run could not, because it was killed, lost its connection, or a view still read them. */
public record ScratchCleanup(ScratchNames names, Database database) {
    /** Returns why some had to stay. */
    List<String> drop(Session session, Catalog.Listing listing) {
        Map<Relation, RelationKind> scratch = new HashMap<>(listing.relations());
        scratch.keySet().removeIf(relation -> !names.isScratch(relation));

        // What another run is building now is no leftover. Each name is used once, so a key that is free now settles
        // its tables.
        Map<LockKeys, Boolean> free = new HashMap<>();
        scratch.keySet()
                .removeIf(relation -> !free.computeIfAbsent(
                        names.lockOf(relation),
                        keys -> database.ifFree(session, keys, () -> keys).isPresent()));
        return dropAll(session, scratch).entrySet().stream()
                .map(kept -> "A view still shows the old rows in " + kept.getKey() + " until it is rebuilt: "
                        + kept.getValue())
                .toList();
    }

    /** Returns those that the engine would not drop, with its reason. One may read another, so it goes round while any can go. */
    public static Map<Relation, String> dropAll(Session session, Map<Relation, RelationKind> relations) {
        Map<Relation, RelationKind> left = new LinkedHashMap<>(relations);
        Map<Relation, String> reasons = new LinkedHashMap<>();
        for (boolean progressed = true; progressed; ) {
            reasons.clear();
            progressed = left.entrySet().removeIf(relation -> {
                try {
                    session.writer().discard(relation.getKey(), relation.getValue());
                    return true;
                } catch (DatabaseException stillRead) {
                    reasons.put(relation.getKey(), stillRead.getMessage());
                    return false;
                }
            });
        }
        return reasons;
    }
}
