package dev.sqlwarehouse.template;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Segment;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;

/** Gathers what a template prints. A name from {@link #handOut} that is printed as it is becomes a hole. */
public final class SqlOutput {
    /** This is what a helper prints for an empty list of columns. The comma beside it goes, so that the query stays valid. */
    static final String NO_COLUMNS = "/* no columns */";

    private final List<Segment> segments = new ArrayList<>();
    private final IdentityHashMap<String, Referent> handedOut = new IdentityHashMap<>();
    private final IdentityHashMap<String, Referent> unprinted = new IdentityHashMap<>();
    private long length;

    /** Returns the relation's name, as a string that a template may also work on like any other. */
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
        if (length > TemplateLimits.MOST_CHARACTERS) {
            throw new WarehouseException(
                    "the template's output passes the limit of "
                            + Spelling.count(TemplateLimits.MOST_CHARACTERS, "character"),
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

    /** Notes that the template took a part of the name. */
    public void takePartOf(Referent referent) {
        unprinted.put(String.valueOf(referent.name().toCharArray()), referent);
    }

    public Sql toSql() {
        var sql = new Sql(segments);
        return sql.text().contains(NO_COLUMNS) ? withoutSpareCommas(sql) : sql;
    }

    private static Sql withoutSpareCommas(Sql sql) {
        var text = new StringBuilder(sql.text());
        for (int mark = text.indexOf(NO_COLUMNS); mark >= 0; mark = text.indexOf(NO_COLUMNS, mark + 1)) {
            List<Token> tokens = SqlScanner.tokens(text.toString());
            int next = 0;
            while (next < tokens.size() && tokens.get(next).end() <= mark) {
                next++;
            }
            if (next == tokens.size() || tokens.get(next).start() > mark) {
                tokens.subList(Math.max(0, next - 1), Math.min(tokens.size(), next + 1)).stream()
                        .filter(token -> token.is(","))
                        .findFirst()
                        .ifPresent(comma -> text.setCharAt(comma.start(), ' '));
            }
        }
        return sql.retyped(text.toString(), 0, text.length());
    }

    public Collection<Referent> unprinted() {
        return unprinted.values();
    }
}
