package dev.sqlwarehouse.analysis.lineage;

import dev.sqlwarehouse.analysis.lineage.Projection.Field;
import dev.sqlwarehouse.analysis.tree.FromScope;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Represents a {@link FromScope} of origins, with the aliases of the select list and the enclosing query. A name with several
 * possible meanings comes from them all, or has an unknown origin.
 *
 * @param rows what decides the rows of its tables
 * @param positional whether its visible columns are all, in the engine's order
 * @param aliases the outputs that later expressions may name
 * @param afterSelectList whether an alias may win over a column, as engines differ on in HAVING, QUALIFY and ORDER BY
 */
record ColumnScope(
        FromScope<Field> from,
        Origin rows,
        boolean positional,
        List<Field> aliases,
        boolean afterSelectList,
        Optional<ColumnScope> outer) {
    private static final FromScope.Spelling<Field> SPELLING =
            new FromScope.Spelling<>(Field::name, name -> name.toLowerCase(Locale.ROOT));

    static ColumnScope within(Optional<ColumnScope> outer) {
        return new ColumnScope(FromScope.empty(SPELLING), Origin.NO_COLUMN, true, List.of(), false, outer);
    }

    /** Returns the scope of one table, which is the next after these. */
    ColumnScope next(List<String> name, Projection columns) {
        Projection own = columns.readAs(depth() + "." + from.tables().size());
        return new ColumnScope(
                FromScope.of(
                        SPELLING,
                        new FromScope.Table<>(
                                name,
                                own.fields(),
                                own.unlisted().map(origin -> column -> new Field(column, origin.apply(column))))),
                own.rows(),
                own.positional(),
                List.of(),
                false,
                outer);
    }

    private int depth() {
        return outer.map(scope -> scope.depth() + 1).orElse(0);
    }

    ColumnScope beside(ColumnScope other) {
        return new ColumnScope(
                from.beside(other.from), rows.or(other.rows), positional && other.positional, aliases, false, outer);
    }

    /** Engines put the columns of USING in different places. */
    ColumnScope joining(Field left, Field right, Origin both) {
        return new ColumnScope(
                from.joining(left, right, new Field(left.name(), both), OptionalInt.empty()),
                rows,
                false,
                aliases,
                false,
                outer);
    }

    ColumnScope withAlias(String name, Origin origin) {
        return new ColumnScope(
                from,
                rows,
                positional,
                Stream.concat(aliases.stream(), Stream.of(new Field(name, origin)))
                        .toList(),
                afterSelectList,
                outer);
    }

    ColumnScope placed(boolean after) {
        return new ColumnScope(from, rows, positional, aliases, after, outer);
    }

    /** The parts of a dotted name: a table and a column, or a column and the fields of its struct. */
    Origin resolve(List<Token> path) {
        String spelled = String.join(".", QueryTracer.names(path));
        for (int index = 0; index + 1 < path.size(); index++) {
            Optional<Projection> table = table(path.get(index));
            if (table.isPresent()) {
                Origin column = table.get().originOf(path.get(index + 1).name()).orElse(Origin.UNKNOWN);
                return index + 2 == path.size() ? column : column.computed().through(spelled);
            }
        }
        Origin column = find(path.get(0)).orElse(Origin.UNKNOWN);
        return path.size() == 1 ? column : column.computed().through(spelled);
    }

    /** Returns the one column that a name means among its own tables. */
    Field column(String name) {
        FromScope.Match<Field> match = from.match(List.of(), name);
        List<Field> all = match.listed().isEmpty() ? match.possible() : match.listed();
        return all.size() == 1 ? all.get(0) : new Field(name, Origin.UNKNOWN);
    }

    private Optional<Origin> find(Token name) {
        FromScope.Match<Field> match = from.match(List.of(), name.name());
        Optional<Origin> alias = aliases.stream()
                .filter(field -> field.name().equals(name.name()))
                .map(Field::origin)
                .reduce(Origin::or);
        Origin column = column(name.name()).origin();
        if (!match.listed().isEmpty()) {
            return Optional.of(
                    alias.filter(other -> afterSelectList).map(column::or).orElse(column));
        }
        if (from.hasUnnamedColumns()) {
            return Optional.of(Origin.UNKNOWN);
        }
        Optional<Origin> enclosing = outer.flatMap(scope -> scope.find(name));
        Optional<Origin> otherwise = alias.map(own -> enclosing.map(own::or).orElse(own))
                .or(() -> table(name).map(Projection::wholeRow))
                .or(() -> enclosing);
        if (match.possible().isEmpty() || otherwise.isEmpty()) {
            return match.possible().isEmpty() ? otherwise : Optional.of(column);
        }
        return Optional.of(
                column.inputs().equals(otherwise.get().inputs()) ? column.or(otherwise.get()) : Origin.UNKNOWN);
    }

    /** Returns what {@code name.*} gives. */
    Optional<Projection> table(Token name) {
        List<FromScope.Table<Field>> named = from.tablesNamed(List.of(name));
        if (named.size() != 1) {
            return named.isEmpty() ? outer.flatMap(scope -> scope.table(name)) : Optional.of(Projection.UNKNOWN);
        }
        return Optional.of(new Projection(named.get(0).columns(), unlisted(named), positional, rows));
    }

    /** Returns what {@code *} gives. */
    Projection everything() {
        return new Projection(from.visible(), unlisted(from.tables()), positional, rows);
    }

    private static Optional<Function<String, Origin>> unlisted(List<FromScope.Table<Field>> tables) {
        return tables.stream()
                .flatMap(table -> table.unlisted().stream())
                .<Function<String, Origin>>map(field -> field.andThen(Field::origin))
                .reduce((first, second) -> name -> Origin.UNKNOWN);
    }
}
