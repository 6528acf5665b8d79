package dev.sqlwarehouse.sql;

import static java.util.Objects.requireNonNullElse;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.sql.Segment.Hole;
import dev.sqlwarehouse.sql.Segment.Text;
import dev.sqlwarehouse.sql.Segment.Use;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Works out, once, what a query does with each of its holes. A name that reached it as plain text becomes a hole too:
 * a template may have put it into a longer string, and a view's definition comes from the catalog without any.
 */
public final class HoleBinder {
    private static final Set<String> BEFORE_TABLE = Set.of("from", "join", "pivot", "unpivot", "only");

    private static final Set<String> AFTER_TABLE = Set.of(
            "for",
            "on",
            "using",
            "join",
            "inner",
            "left",
            "right",
            "full",
            "cross",
            "natural",
            "semi",
            "anti",
            "asof",
            "positional",
            "tablesample",
            "pivot",
            "unpivot",
            "match_recognize");

    private record Place(int end, Referent referent, Use use) {}

    private final Sql sql;
    private final List<Token> tokens;
    private final UnaryOperator<Relation> identity;
    private final BitSet startsTable = new BitSet();
    private final BitSet withinFrom = new BitSet();
    private final NavigableMap<Integer, Place> places = new TreeMap<>();

    private HoleBinder(Sql sql, UnaryOperator<Relation> identity) {
        // SQL that is bound again may have aliases from the first time.
        this.sql = new Sql(sql.segments().stream()
                .map(segment -> segment instanceof Hole hole && hole.needsAlias()
                        ? new Hole(hole.referent(), hole.written(), hole.use(), hole.alias(), false, hole.origin())
                        : segment)
                .toList());
        this.tokens = SqlScanner.tokens(this.sql.text());
        this.identity = identity;
    }

    /** {@code identity} makes two spellings of one relation equal. */
    public static Sql bind(Sql sql, Collection<Referent> referents, UnaryOperator<Relation> identity) {
        // Most of a node's config names no relation, and need not be scanned.
        String text = sql.text();
        if (referents.isEmpty()
                || (!text.contains(".") && referents.stream().noneMatch(one -> text.contains(one.name())))) {
            return sql;
        }
        var binder = new HoleBinder(sql, identity);
        markTablePositions(binder.tokens, binder.startsTable, binder.withinFrom);
        binder.takePrintedHoles();
        referents.stream()
                .sorted(Comparator.comparingInt(referent -> -referent.name().length()))
                .forEach(binder::findAsHandedOut);
        binder.findOtherSpellings(referents);
        return binder.cut();
    }

    /** Returns the indexes of the tokens at which an item of a FROM clause may start. */
    public static BitSet tablePositions(List<Token> tokens) {
        var startsTable = new BitSet();
        markTablePositions(tokens, startsTable, new BitSet());
        startsTable.clear(tokens.size());
        return startsTable;
    }

    private static void markTablePositions(List<Token> tokens, BitSet startsTable, BitSet withinFrom) {
        Deque<Boolean> outer = new ArrayDeque<>();
        boolean inFrom = false;
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            // After a dot, a keyword is a column's name.
            String word = token.kind() == Token.Kind.WORD
                            && (index == 0 || !tokens.get(index - 1).is("."))
                    ? token.name()
                    : "";
            boolean beforeTable = BEFORE_TABLE.contains(word);
            if (token.is("(")) {
                outer.push(inFrom);
                inFrom = startsTable.get(index);
            } else if (token.is(")") && !outer.isEmpty()) {
                inFrom = outer.pop();
            } else {
                inFrom = beforeTable || (inFrom && !Token.CLAUSES.contains(word));
            }
            if (inFrom) {
                withinFrom.set(index);
                if (beforeTable || token.is(",") || token.is("(")) {
                    startsTable.set(index + 1);
                }
            }
        }
    }

    private void takePrintedHoles() {
        int start = 0;
        for (Segment segment : sql.segments()) {
            int end = start + segment.text().length();
            if (segment instanceof Hole hole) {
                take(withOwnCatalog(start, hole.referent().relation()), end, hole.referent());
            }
            start = end;
        }
    }

    private int withOwnCatalog(int start, Relation relation) {
        int catalog = tokenFrom(start) - 2;
        if (catalog < 0 || !is(catalog + 1, ".") || tokens.get(catalog + 1).end() != start) {
            return start;
        }
        var whole = new Relation(tokens.get(catalog).exactName(), relation.schema(), relation.name());
        return identity.apply(whole).equals(identity.apply(relation))
                ? tokens.get(catalog).start()
                : start;
    }

    private void findAsHandedOut(Referent referent) {
        String text = sql.text();
        for (int start = text.indexOf(referent.name()); start >= 0; start = text.indexOf(referent.name(), start + 1)) {
            // After a dot it is the end of a name in another catalog.
            if (!text.startsWith(".", start - 1)) {
                take(start, start + referent.name().length(), referent);
            }
        }
    }

    private void findOtherSpellings(Collection<Referent> referents) {
        Map<Relation, Referent> byRelation = new HashMap<>();
        referents.forEach(referent -> byRelation.putIfAbsent(identity.apply(referent.relation()), referent));
        for (int first = 0; first < tokens.size(); first++) {
            List<String> parts = dottedNameAt(first);
            for (int length = Math.min(3, parts.size()); length > 1; length--) {
                var relation =
                        new Relation(length == 3 ? parts.get(0) : "", parts.get(length - 2), parts.get(length - 1));
                Referent referent = byRelation.get(identity.apply(relation));
                int last = first + 2 * (length - 1);
                // Anywhere else, two names with a dot between them are an alias and a column.
                if (referent != null && (startsTable.get(first) || is(last + 1, "."))) {
                    take(tokens.get(first).start(), tokens.get(last).end(), referent);
                }
            }
        }
    }

    private List<String> dottedNameAt(int first) {
        if (is(first - 1, ".") || !is(first + 1, ".")) {
            return List.of();
        }
        List<String> parts = new ArrayList<>();
        for (int index = first;
                index < tokens.size() && tokens.get(index).isName() && (index == first || is(index - 1, "."));
                index += 2) {
            parts.add(tokens.get(index).exactName());
        }
        return parts;
    }

    private void take(int start, int end, Referent referent) {
        Map.Entry<Integer, Place> before = places.lowerEntry(end);
        if (before == null || before.getValue().end() <= start) {
            places.put(start, new Place(end, referent, useOf(start, end)));
        }
    }

    private Sql cut() {
        List<Segment> segments = new ArrayList<>();
        Map<String, String> aliases = new HashMap<>();
        int start = 0;
        int copied = 0;
        for (Segment segment : sql.segments()) {
            int end = start + segment.text().length();
            Location origin = segment.origin();
            while (copied < end) {
                Place place = places.get(copied);
                int next =
                        place != null ? place.end() : Math.min(end, requireNonNullElse(places.higherKey(copied), end));
                String text = sql.text().substring(copied, next);
                boolean typed = segment instanceof Text piece && piece.typed();
                if (place == null) {
                    segments.add(new Text(text, origin, typed));
                } else {
                    Referent referent = place.referent();
                    String alias = aliases.computeIfAbsent(
                            referent.id(),
                            id -> keepsItsName(referent) ? referent.alias() : "__input_" + aliases.size());
                    boolean needsAlias = referent.goesByAnotherName() && alias.equals(referent.alias());
                    segments.add(new Hole(referent, text, place.use(), alias, needsAlias, origin));
                }
                origin = new Text(text, origin, typed).originAt(text.length());
                copied = next;
            }
            start = end;
        }
        return new Sql(segments);
    }

    /** Returns whether the table's name as an alias keeps the query's meaning. If not, an alias is made up. */
    private boolean keepsItsName(Referent referent) {
        if (referent.goesByAnotherName()) {
            // Only on demand, so that all other SQL stays as its template printed it.
            return occurrences(referent.tableName()).anyMatch(index -> !is(index - 1, ".") && is(index + 1, "."))
                    && occurrences(referent.tableName())
                            .noneMatch(index -> withinFrom.get(index) && !is(index + 1, "."));
        }
        // Two schemas tell tables of one name apart, which one alias would not.
        boolean shared = places.values().stream()
                .map(Place::referent)
                .anyMatch(other -> !other.id().equals(referent.id())
                        && other.relation().name().equalsIgnoreCase(referent.tableName()));
        return !shared
                || (occurrences(referent.tableName()).anyMatch(index -> !is(index - 1, "."))
                        && places.values().stream()
                                .noneMatch(place -> place.referent().equals(referent) && place.use() == Use.QUALIFIER));
    }

    private IntStream occurrences(String name) {
        return IntStream.range(0, tokens.size())
                .filter(index ->
                        tokens.get(index).isName() && tokens.get(index).name().equalsIgnoreCase(name));
    }

    private Use useOf(int start, int end) {
        int first = tokenFrom(start);
        if (first == tokens.size() || tokens.get(first).start() != start || is(first - 1, ".")) {
            return Use.MENTION;
        }
        int next = tokenFrom(end);
        if (is(next, ".")) {
            return Use.QUALIFIER;
        }
        return startsTable.get(first) && !(next < tokens.size() && isAlias(tokens.get(next)))
                ? Use.TABLE
                : Use.ALIASED_TABLE;
    }

    private static boolean isAlias(Token token) {
        return token.kind() == Token.Kind.QUOTED_NAME
                || (token.kind() == Token.Kind.WORD
                        && !Token.CLAUSES.contains(token.name())
                        && !AFTER_TABLE.contains(token.name()));
    }

    /** Returns the index of the first token that starts at or after an offset. */
    private int tokenFrom(int offset) {
        int found = Collections.binarySearch(
                tokens, new Token(Token.Kind.SYMBOL, "", offset), Comparator.comparingInt(Token::start));
        return found < 0 ? -found - 1 : found;
    }

    private boolean is(int index, String symbol) {
        return index >= 0 && index < tokens.size() && tokens.get(index).is(symbol);
    }
}
