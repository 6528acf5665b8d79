package dev.sqlwarehouse.analysis.binding;

import dev.sqlwarehouse.analysis.algebra.Clock;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Says what the binder needs to know of the warehouse. */
public interface Environment {
    Dialect dialect();

    List<Column> describe(String query);

    /** Returns the id of the node that has this name, among those that the query may read. */
    Optional<String> inputNamed(Relation name);

    List<Column> columnsOf(String inputId);

    /** Returns the query of an input that is a view, where the database is known to hold just that. */
    Optional<Sql> definitionOf(String inputId);

    /** Returns the engine's clocks, and the constants by which the query's template has told the run's time. */
    default List<Clock> clocks() {
        return Clock.OF_ENGINES;
    }

    /** Returns whether a type of the user's is an enum. */
    default boolean isEnum(SqlType type) {
        return false;
    }

    /** Returns whether the user has made a function of this name, which may be called in place of the built-in one. */
    boolean isUsersFunction(String name);

    /** Returns whether the engine vouches that this function of its own gives one value for one row, and by its arguments alone. */
    boolean isPureFunction(String name);

    /** Returns the first of an input's {@code used} columns under whose collation different texts can be equal, with the input's name. */
    Optional<String> looselyCollated(String inputId, Predicate<String> used);
}
