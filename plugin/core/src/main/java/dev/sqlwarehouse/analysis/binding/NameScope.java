package dev.sqlwarehouse.analysis.binding;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.analysis.tree.Expr;
import dev.sqlwarehouse.analysis.tree.FromScope;
import dev.sqlwarehouse.analysis.tree.Syntax;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Optional;

/** Represents a {@link FromScope} of slots, in which a name has one meaning or is not understood. */
record NameScope(FromScope<Slot> from) {
    private static FromScope.Spelling<Slot> spelling(Names names) {
        return new FromScope.Spelling<>(Slot::label, names::of);
    }

    static NameScope empty(Names names) {
        return new NameScope(FromScope.empty(spelling(names)));
    }

    static NameScope of(Names names, List<String> name, List<Slot> columns) {
        return new NameScope(FromScope.of(spelling(names), new FromScope.Table<>(name, columns, Optional.empty())));
    }

    NameScope beside(NameScope other) {
        return new NameScope(from.beside(other.from));
    }

    List<Slot> visible() {
        return from.visible();
    }

    /** The result is empty where the name is none of these columns. */
    Optional<Slot> resolve(Expr.Name name) {
        List<Token> qualifier = name.path().subList(0, name.path().size() - 1);
        return !qualifier.isEmpty() && table(qualifier, name).isEmpty()
                ? Optional.empty()
                : column(qualifier, name.last().exactName(), name);
    }

    Optional<Slot> column(List<Token> qualifier, String name, Syntax where) {
        return only(from.match(qualifier, name).listed(), where, "two columns named " + name);
    }

    /** Returns whether a name that it does not resolve certainly belongs to an enclosing query. */
    boolean passesOn(Expr.Name name) {
        return from.lacks(name.path().get(0));
    }

    Optional<FromScope.Table<Slot>> table(List<Token> qualifier, Syntax where) {
        return only(
                from.tablesNamed(qualifier),
                where,
                "two tables named " + qualifier.stream().map(Token::exactName).collect(joining(".")));
    }

    private static <T> Optional<T> only(List<T> fitting, Syntax where, String otherwise) {
        if (fitting.size() > 1) {
            throw new NotUnderstood(where, otherwise);
        }
        return fitting.stream().findFirst();
    }
}
