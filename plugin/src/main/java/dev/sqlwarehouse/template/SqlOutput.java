package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Segment;
import dev.sqlwarehouse.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;

/** Gathers what a template prints. A name from {@link #handOut} that is printed as it is becomes a hole. */
public final class SqlOutput {
    private static final int MOST_CHARACTERS = 16_000_000;

    private final List<Segment> segments = new ArrayList<>();
    private final IdentityHashMap<String, Referent> handedOut = new IdentityHashMap<>();
    private final IdentityHashMap<String, Referent> unprinted = new IdentityHashMap<>();
    private long length;

    /** The relation's name, as a string that a template may also work on like any other. */
    public String handOut(Referent referent) {
        // A copy, since it is told from equal text by its identity.
        String name = String.valueOf(referent.name().toCharArray());
        handedOut.put(name, referent);
        unprinted.put(name, referent);
        return name;
    }

    /** {@code typed} text stands in the file as it is, starting at {@code origin}. */
    public void append(String text, Location origin, boolean typed) {
        length += text.length();
        if (length > MOST_CHARACTERS) {
            throw new WarehouseException(
                    "the template's output passes the limit of " + Spelling.count(MOST_CHARACTERS, "character"),
                    "look for a loop without an end, or load the data as a seed");
        }
        Referent referent = handedOut.get(text);
        if (referent != null) {
            segments.add(new Segment.Hole(referent, origin));
            unprinted.remove(text);
        } else if (!text.isEmpty()) {
            segments.add(new Segment.Text(text, origin, typed));
        }
    }

    public Sql toSql() {
        return new Sql(segments);
    }

    public Collection<Referent> unprinted() {
        return unprinted.values();
    }
}
