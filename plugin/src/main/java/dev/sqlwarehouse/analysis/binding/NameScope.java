package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The columns that a FROM clause brings into view. */
record NameScope(List<Table> tables, List<Slot> visible, boolean hasJoinedColumns) {
    static final NameScope EMPTY = new NameScope(List.of(), List.of(), false);

    /** {@code name} may have a schema before it, where the item has no alias. */
    record Table(List<String> name, List<Slot> columns) {}

    static NameScope of(List<String> name, List<Slot> columns) {
        return new NameScope(List.of(new Table(name, columns)), columns, false);
    }

    NameScope beside(NameScope other) {
        return new NameScope(
                Stream.concat(tables.stream(), other.tables.stream()).toList(),
                Stream.concat(visible.stream(), other.visible.stream()).toList(),
                hasJoinedColumns || other.hasJoinedColumns);
    }

    /** Empty where the name is none of these columns. */
    Optional<Slot> resolve(Expr.Name name) {
        List<Token> qualifier = name.path().subList(0, name.path().size() - 1);
        return qualifier.isEmpty()
                ? among(visible, name.last().name(), name)
                : table(qualifier, name)
                        .flatMap(table -> among(table.columns(), name.last().name(), name));
    }

    /** Whether a name that it does not resolve certainly belongs to an enclosing query. */
    boolean passesOn(Expr.Name name) {
        String first = name.path().get(0).name();
        return visible.stream()
                        .noneMatch(
                                slot -> slot.label().isEmpty() || slot.label().equalsIgnoreCase(first))
                && tables.stream().noneMatch(table -> table.name().contains(first));
    }

    Optional<Table> table(List<Token> qualifier, Syntax where) {
        List<String> written = qualifier.stream().map(Token::name).toList();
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

    static Optional<Slot> among(List<Slot> slots, String name, Syntax where) {
        List<Slot> fitting = slots.stream()
                .filter(slot -> slot.label().equalsIgnoreCase(name))
                .toList();
        if (fitting.size() > 1) {
            throw new NotUnderstood(where, "two columns named " + name);
        }
        return fitting.stream().findFirst();
    }
}
