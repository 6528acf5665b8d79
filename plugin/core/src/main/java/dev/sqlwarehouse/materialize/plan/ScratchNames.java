package dev.sqlwarehouse.materialize.plan;

import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.lock.LockKeys;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.stored.Fingerprint;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes names for scratch tables. The prefix tells this warehouse's leftovers from those of another that shares a schema. The
 * lock key of a table's node follows it, so that whoever can take that lock knows the table for a leftover.
 */
public final class ScratchNames {
    private static final Pattern KEYED = Pattern.compile("([0-9a-f]{12})_.*");

    private final String prefix;
    private final String run = Long.toString(ThreadLocalRandom.current().nextLong(1L << 40), 36);
    private final AtomicInteger issued = new AtomicInteger();

    public ScratchNames(String stateSchema) {
        prefix = Catalog.SCRATCH_PREFIX + Fingerprint.of(stateSchema).substring(0, 6) + "_";
    }

    /** Returns a name in the schema of {@code neighbour}, for the node that builds {@code owner}. */
    public Relation beside(Relation neighbour, Relation owner) {
        return neighbour.sibling(prefix + LockKeys.keyOf(owner) + "_" + run + "_" + issued.incrementAndGet());
    }

    public Relation beside(Relation owner) {
        return beside(owner, owner);
    }

    public boolean isScratch(Relation relation) {
        return relation.name().startsWith(prefix);
    }

    /** Returns the lock under which a scratch relation may be in use. A released plugin's names have none. */
    public LockKeys lockOf(Relation scratch) {
        Matcher name = KEYED.matcher(scratch.name().substring(prefix.length()));
        return name.matches() ? LockKeys.writing(name.group(1)) : LockKeys.NONE;
    }
}
