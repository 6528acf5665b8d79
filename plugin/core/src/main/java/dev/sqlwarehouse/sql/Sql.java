package dev.sqlwarehouse.sql;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.sql.Segment.Hole;
import dev.sqlwarehouse.sql.Segment.Text;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds SQL as text with holes. Whoever wants it to read other rows fills the holes, and never searches the text. */
public final class Sql {
    public static final Sql EMPTY = new Sql(List.of());

    /** Printed straight after a relation's name, it asks for all rows where a microbatch would give one period's. */
    public static final String UNFILTERED = " /* unfiltered */";

    private final List<Segment> segments;
    // Printed on first use, since most are only parts of a larger one.
    private volatile @Nullable String text;

    public Sql(List<Segment> segments) {
        this.segments = List.copyOf(segments);
    }

    /** Returns SQL that the plugin itself wrote. */
    public static Sql of(String text) {
        return of(text, Location.NONE);
    }

    /** Returns SQL that comes from one line of a file, however many lines it has. */
    public static Sql of(String text, Location origin) {
        return new Sql(List.of(new Text(text, origin, false)));
    }

    public static Sql join(String separator, List<Sql> parts) {
        List<Segment> all = new ArrayList<>();
        for (int index = 0; index < parts.size(); index++) {
            if (index > 0 && !separator.isEmpty()) {
                all.add(new Text(separator, Location.NONE, false));
            }
            all.addAll(parts.get(index).segments);
        }
        return new Sql(all);
    }

    public static Sql concat(Sql... parts) {
        return join("", List.of(parts));
    }

    /** Returns this SQL in parentheses between two texts, on lines of its own because it may end in a comment. */
    public Sql nestedIn(String before, String after) {
        return concat(of(before + "(\n"), this, of("\n)" + after));
    }

    /** Returns the SQL that reads the real relations. */
    public String text() {
        String printed = text;
        if (printed == null) {
            printed = print(Hole::text);
            text = printed;
        }
        return printed;
    }

    List<Segment> segments() {
        return segments;
    }

    /** Returns what its holes stand for. */
    public Set<Referent> referents() {
        Set<Referent> referents = new LinkedHashSet<>();
        for (Segment segment : segments) {
            if (segment instanceof Hole hole) {
                referents.add(hole.referent());
            }
        }
        return referents;
    }

    /** Returns the ids of what it reads rows from, in order. */
    public Set<String> tablesRead() {
        Set<String> ids = new LinkedHashSet<>();
        for (Segment segment : segments) {
            if (segment instanceof Hole hole && hole.use() != Segment.Use.MENTION) {
                ids.add(hole.referent().id());
            }
        }
        return ids;
    }

    /** Returns the text as the template printed it, without the aliases that holes add. */
    public String asWritten() {
        return print(Hole::written);
    }

    /** Returns the text as written, but the same whichever schema the project builds in. */
    public String portableText() {
        return print(hole ->
                hole.written().replace(hole.referent().name(), hole.referent().portableName()));
    }

    /** Returns the SQL that reads, for each of these ids, a table or a query in parentheses in place of the relation. */
    public String fill(Map<String, String> rowsById) {
        return rowsById.isEmpty() ? text() : print(hole -> filled(hole, rowsById));
    }

    /** Returns the text with a neutral name in every hole, so that only the tables that it names directly are left. */
    public String withoutHoles() {
        return print(hole -> hole.filledWith("__input"));
    }

    private static String filled(Hole hole, Map<String, String> rowsById) {
        String rows = rowsById.get(hole.referent().id());
        return rows == null ? hole.text() : hole.filledWith(rows);
    }

    /** Returns this SQL with the holes before {@link #UNFILTERED} turned into text. */
    public Sql withoutUnfilteredHoles() {
        List<Segment> all = new ArrayList<>();
        int end = 0;
        for (Segment segment : segments) {
            end += segment.text().length();
            all.add(
                    segment instanceof Hole && text().startsWith(UNFILTERED, end)
                            ? new Text(segment.text(), segment.origin(), false)
                            : segment);
        }
        return new Sql(all);
    }

    /** Fills holes as {@link #fill} does, with queries that keep their own holes. */
    public Sql inline(Map<String, Sql> queriesById) {
        List<Segment> all = new ArrayList<>();
        for (Segment segment : segments) {
            Sql query = segment instanceof Hole hole
                    ? queriesById.get(hole.referent().id())
                    : null;
            if (query == null || !(segment instanceof Hole hole)) {
                all.add(segment);
            } else if (hole.use() == Segment.Use.TABLE || hole.use() == Segment.Use.ALIASED_TABLE) {
                all.addAll(query.nestedIn("", hole.filledWith("")).segments);
            } else {
                all.add(new Text(hole.filledWith(""), hole.origin(), false));
            }
        }
        return new Sql(all);
    }

    /** Returns the line of {@link #text} that became this line of {@link #fill}'s result. Both count from 1. */
    public int lineBeforeFilling(int filledLine, Map<String, String> rowsById) {
        int line = 1;
        int added = 0;
        for (Segment segment : segments) {
            int own = lineBreaks(segment.text());
            int more = segment instanceof Hole hole ? lineBreaks(filled(hole, rowsById)) - own : 0;
            added += Math.max(0, Math.min(more, filledLine - added - line));
            line += own;
        }
        return filledLine - added;
    }

    private static int lineBreaks(String text) {
        return SqlScanner.lineAt(text, text.length()) - 1;
    }

    /** Returns this SQL with other relations in the holes of these ids. */
    public Sql rebind(Map<String, Referent> referentsById) {
        return new Sql(segments.stream()
                .map(segment -> segment instanceof Hole hole ? rebound(hole, referentsById) : segment)
                .toList());
    }

    private static Segment rebound(Hole hole, Map<String, Referent> referentsById) {
        Referent other = referentsById.get(hole.referent().id());
        return other == null
                ? hole
                : new Hole(
                        other,
                        other.name(),
                        hole.use(),
                        hole.alias(),
                        other.goesByAnotherName() && hole.alias().equals(other.alias()),
                        hole.origin());
    }

    /** Returns where the first word of a line of {@link #text} came from. */
    public Location originOf(int line) {
        String all = text();
        int start = 0;
        for (int passed = 1; passed < line; passed++) {
            start = all.indexOf('\n', start) + 1;
        }
        while (start + 1 < all.length() && Character.isWhitespace(all.charAt(start))) {
            start++;
        }
        return originAt(start);
    }

    /** Returns where the character at an offset of {@link #text} came from. */
    public Location originAt(int offset) {
        int start = 0;
        for (Segment segment : segments) {
            int end = start + segment.text().length();
            if (offset < end) {
                return segment instanceof Text piece ? piece.originAt(offset - start) : segment.origin();
            }
            start = end;
        }
        return Location.NONE;
    }

    /** Returns the part between two offsets of {@link #text}. */
    public Sql slice(int from, int to) {
        return from == 0 && to == text().length() ? this : retyped(text(), from, to);
    }

    /** Returns a part of the same segments, with their characters taken from {@code other}, which is as long as {@link #text}. */
    public Sql retyped(String other, int from, int to) {
        List<Segment> kept = new ArrayList<>();
        int start = 0;
        for (Segment segment : segments) {
            int end = start + segment.text().length();
            int first = Math.max(start, from);
            int last = Math.min(end, to);
            if (first < last && segment instanceof Text piece) {
                kept.add(new Text(other.substring(first, last), piece.originAt(first - start), piece.typed()));
            } else if (first < last) {
                kept.add(
                        last - first == end - start
                                ? segment
                                : new Text(other.substring(first, last), segment.origin(), false));
            }
            start = end;
        }
        return new Sql(kept);
    }

    private String print(Function<Hole, String> holes) {
        var printed = new StringBuilder();
        segments.forEach(segment -> printed.append(segment instanceof Hole hole ? holes.apply(hole) : segment.text()));
        return printed.toString();
    }
}
