package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The columns that a FROM clause brings into view. */
record NameScope(Names names, List<Table> tables, List<Slot> visible, boolean hasJoinedColumns) {

    /** {@code name} may have a schema before it, where the item has no alias. */
    record Table(List<String> name, List<Slot> columns) {}

    static NameScope empty(Names names) {
        return new NameScope(names, List.of(), List.of(), false);
    }

    static NameScope of(Names names, List<String> name, List<Slot> columns) {
        return new NameScope(names, List.of(new Table(name, columns)), columns, false);
    }

    NameScope beside(NameScope other) {
        return new NameScope(
                names,
                Stream.concat(tables.stream(), other.tables.stream()).toList(),
                Stream.concat(visible.stream(), other.visible.stream()).toList(),
                hasJoinedColumns || other.hasJoinedColumns);
    }

    /** Empty where the name is none of these columns. */
    Optional<Slot> resolve(Expr.Name name) {
        List<Token> qualifier = name.path().subList(0, name.path().size() - 1);
        return qualifier.isEmpty()
                ? names.among(visible, name.last().exactName(), name)
                : table(qualifier, name)
                        .flatMap(table ->
                                names.among(table.columns(), name.last().exactName(), name));
    }

    /** Whether a name that it does not resolve certainly belongs to an enclosing query. */
    boolean passesOn(Expr.Name name) {
        String first = names.of(name.path().get(0));
        return visible.stream()
                        .noneMatch(slot ->
                                slot.label().isEmpty() || names.of(slot.label()).equals(first))
                && tables.stream().noneMatch(table -> table.name().contains(first));
    }

    Optional<Table> table(List<Token> qualifier, Syntax where) {
        List<String> written = qualifier.stream().map(names::of).toList();
        List<Table> fitting = tables.stream()
                .filter(table -> table.name().size() >= written.size()
                        && table.name()
                                .subList(
                                        table.name().size() - written.size(),
                                        table.name().size())
                                .equals(written))
                .toList();
        if (fitting.size() > 1) {
            throw new NotUnderstood(where, "two tables named " + String.join(".", written));
        }
        return fitting.stream().findFirst();
    }
}
