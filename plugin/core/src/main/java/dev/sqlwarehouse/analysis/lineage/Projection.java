package dev.sqlwarehouse.analysis.lineage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Holds the columns of a table or query, each with its origin.
 *
 * @param unlisted present where there may be more columns, as under {@code *} over an undescribed table; it gives the origin
 *     that a column of some name would have
 * @param positional whether the fields are all the columns, in the engine's order
 * @param rows what decides which rows there are: filters, joins, grouping
 */
public record Projection(
        List<Field> fields, Optional<Function<String, Origin>> unlisted, boolean positional, Origin rows) {
    public static final Projection UNKNOWN =
            new Projection(List.of(), Optional.of(name -> Origin.UNKNOWN), false, Origin.UNKNOWN);

    /** The name is in lower case, and empty where the engine makes one up. */
    public record Field(String name, Origin origin) {}

    /** Returns a table with these columns, which are perhaps not all. */
    public static Projection of(Collection<String> columns, boolean complete, Function<String, Origin> origin) {
        return new Projection(
                columns.stream()
                        .map(name -> new Field(name, origin.apply(name)))
                        .toList(),
                complete ? Optional.empty() : Optional.of(origin),
                complete,
                Origin.NO_COLUMN);
    }

    /** Returns this node's result as the queries that read it see it. */
    public Projection asTable(String node) {
        Projection table = of(names(), unlisted.isEmpty(), name -> Origin.copyOf(node, name));
        return new Projection(table.fields, table.unlisted, positional, table.rows);
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    /** The result is empty if there is certainly no such column. */
    public Optional<Origin> originOf(String name) {
        return listed(name).or(() -> unlisted.map(origin -> origin.apply(name)));
    }

    Optional<Origin> listed(String name) {
        return fields.stream()
                .filter(field -> field.name().equals(name))
                .map(Field::origin)
                .reduce((one, other) -> one.equals(other) ? one : one.or(other).or(Origin.UNKNOWN));
    }

    /**
     * Returns the columns as one item of a FROM clause has them. Equal logic does not make two values equal where they come
     * from two readings of a table, or where a list of values, a rollup or a table's history tells them apart, so each gets its
     * place. Of two columns with one name, the engine may give the second another.
     */
    Projection readAs(String place) {
        Map<Long, Integer> seen = new HashMap<>();
        Set<String> taken = new HashSet<>();
        List<Field> own = new ArrayList<>();
        for (Field field : fields) {
            Origin origin = field.origin()
                    .through(place + "." + seen.merge(field.origin().logic(), 1, Integer::sum));
            own.add(new Field(taken.add(field.name()) ? field.name() : "", origin));
        }
        return new Projection(
                own, unlisted.map(origin -> name -> origin.apply(name).through(place + ".1")), positional, rows);
    }

    /** Returns a value made of every column. */
    public Origin wholeRow() {
        Origin listed =
                Origin.computedFrom(fields.stream().map(Field::origin).toList()).through(String.join(",", names()));
        return unlisted.isPresent() ? listed.or(Origin.UNKNOWN) : listed;
    }

    boolean hasInputsOf(Projection other) {
        return names().equals(other.names())
                && rows.hasInputsOf(other.rows)
                && IntStream.range(0, fields.size())
                        .allMatch(index -> fields.get(index)
                                .origin()
                                .hasInputsOf(other.fields.get(index).origin()));
    }

    public Projection decidedBy(Origin more) {
        return new Projection(fields, unlisted, positional, rows.or(more));
    }

    public Projection plus(List<Field> more) {
        return new Projection(Stream.concat(fields.stream(), more.stream()).toList(), unlisted, positional, rows);
    }

    /** Returns these columns under a list of aliases, which name the first of them. */
    Projection renamed(List<String> aliases) {
        if (aliases.isEmpty()) {
            return this;
        }
        if (!positional || aliases.size() > fields.size()) {
            return of(aliases, false, name -> Origin.UNKNOWN).decidedBy(rows);
        }
        List<Field> renamed = new ArrayList<>(fields);
        for (int index = 0; index < aliases.size(); index++) {
            renamed.set(index, new Field(aliases.get(index), fields.get(index).origin()));
        }
        return new Projection(renamed, unlisted, true, rows);
    }

    Projection unitedByPosition(Projection other) {
        boolean aligned = positional && other.positional && fields.size() == other.fields.size();
        List<Field> united = IntStream.range(0, fields.size())
                .mapToObj(index -> new Field(
                        fields.get(index).name(),
                        fields.get(index)
                                .origin()
                                .or(aligned ? other.fields.get(index).origin() : Origin.UNKNOWN)))
                .toList();
        return new Projection(united, unlisted.flatMap(unused -> UNKNOWN.unlisted), positional, rows.or(other.rows));
    }

    public Projection unitedByName(Projection other) {
        Function<String, Origin> either = name ->
                originOf(name).orElse(Origin.NO_COLUMN).or(other.originOf(name).orElse(Origin.NO_COLUMN));
        Projection united = of(
                Stream.concat(names().stream(), other.names().stream())
                        .distinct()
                        .toList(),
                unlisted.isEmpty() && other.unlisted.isEmpty(),
                either);
        boolean inOrder = positional && other.positional && !united.names().contains("");
        return new Projection(united.fields, united.unlisted, inOrder, rows.or(other.rows));
    }
}
