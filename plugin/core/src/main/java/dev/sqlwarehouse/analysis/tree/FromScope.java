package dev.sqlwarehouse.analysis.tree;

import dev.sqlwarehouse.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Holds the columns that a FROM clause brings into view, and what a name may mean among them. Refresh and lineage both resolve
 * names here: the one refuses a name with several meanings, and the other follows them all.
 *
 * @param <C> what its user knows of a column
 * @param visible what {@code *} gives, with each column of USING once
 */
public record FromScope<C>(Spelling<C> spelling, List<Table<C>> tables, List<C> visible, boolean hasJoinedColumns) {
    /** {@code label} gives a column's name, or nothing where the engine makes one up. {@code fold} makes two spellings of one name equal. */
    public record Spelling<C>(Function<C, String> label, UnaryOperator<String> fold) {
        boolean isCalled(C column, String name) {
            String own = label.apply(column);
            return own.equalsIgnoreCase(name) && fold.apply(own).equals(fold.apply(name));
        }
    }

    /** {@code name} is folded, and may have a schema before it. Where not all columns are known, {@code unlisted} gives one of any name. */
    public record Table<C>(List<String> name, List<C> columns, Optional<Function<String, C>> unlisted) {}

    /** Holds the columns that have a name, or failing those, the ones that tables with unlisted columns may have. */
    public record Match<C>(List<C> listed, List<C> possible) {}

    public static <C> FromScope<C> empty(Spelling<C> spelling) {
        return new FromScope<>(spelling, List.of(), List.of(), false);
    }

    public static <C> FromScope<C> of(Spelling<C> spelling, Table<C> table) {
        return new FromScope<>(spelling, List.of(table), table.columns(), false);
    }

    public FromScope<C> beside(FromScope<C> other) {
        return new FromScope<>(
                spelling,
                Stream.concat(tables.stream(), other.tables.stream()).toList(),
                Stream.concat(visible.stream(), other.visible.stream()).toList(),
                hasJoinedColumns || other.hasJoinedColumns);
    }

    /**
     * Returns the scope in which two columns of USING count as {@code both}. That stands at {@code place}, or else where the
     * left one did.
     */
    public FromScope<C> joining(C left, C right, C both, OptionalInt place) {
        List<C> columns = new ArrayList<>(visible);
        columns.remove(right);
        int own = columns.indexOf(left);
        columns.remove(left);
        columns.add(place.orElse(own < 0 ? columns.size() : own), both);
        return new FromScope<>(spelling, tables, columns, true);
    }

    public List<Table<C>> tablesNamed(List<Token> qualifier) {
        List<String> written = qualifier.stream()
                .map(part -> spelling.fold().apply(part.exactName()))
                .toList();
        return tables.stream()
                .filter(table -> table.name().size() >= written.size()
                        && table.name()
                                .subList(
                                        table.name().size() - written.size(),
                                        table.name().size())
                                .equals(written))
                .toList();
    }

    /** Returns what a column's name means after this qualifier, which may be empty. */
    public Match<C> match(List<Token> qualifier, String name) {
        List<Table<C>> among = qualifier.isEmpty() ? tables : tablesNamed(qualifier);
        List<C> listed = (qualifier.isEmpty()
                        ? visible.stream()
                        : among.stream().flatMap(table -> table.columns().stream()))
                .filter(column -> spelling.isCalled(column, name))
                .toList();
        return new Match<>(
                listed,
                listed.isEmpty()
                        ? among.stream()
                                .flatMap(table -> table.unlisted().stream())
                                .map(column -> column.apply(name))
                                .toList()
                        : List.of());
    }

    /**
     * Returns whether a name that starts with this word certainly means nothing here: no column, no table, and no name that the
     * engine made up.
     */
    public boolean lacks(Token first) {
        String folded = spelling.fold().apply(first.exactName());
        return !hasUnnamedColumns()
                && tables.stream()
                        .noneMatch(table ->
                                table.unlisted().isPresent() || table.name().contains(folded))
                && visible.stream().noneMatch(column -> spelling.isCalled(column, first.exactName()));
    }

    public boolean hasUnnamedColumns() {
        return visible.stream().map(spelling.label()).anyMatch(String::isEmpty);
    }
}
