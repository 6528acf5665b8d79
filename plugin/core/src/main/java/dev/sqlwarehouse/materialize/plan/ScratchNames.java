package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes names for scratch tables. The prefix tells this warehouse's leftovers from those of another that shares a schema. */
public final class ScratchNames {
    private final String prefix;
    private final String run = Long.toString(ThreadLocalRandom.current().nextLong(1L << 40), 36);
    private final AtomicInteger issued = new AtomicInteger();

    public ScratchNames(String stateSchema) {
        prefix = Catalog.SCRATCH_PREFIX + Fingerprint.of(stateSchema).substring(0, 6) + "_";
    }

    public Relation beside(Relation relation) {
        return relation.sibling(prefix + run + "_" + issued.incrementAndGet());
    }

    public boolean isScratch(Relation relation) {
        return relation.name().startsWith(prefix);
    }
}
