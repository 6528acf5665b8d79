package dev.sqlwarehouse.engine;

import java.sql.SQLException;

/** Says how one engine lists a session's settings and puts them back, before a pool gets its connection again. */
public interface SessionSettings {
    /** Returns a query with a row for each setting, whose first column is its name. */
    String query();

    /** Returns the statement that gives a setting the value that it has in this row of {@link #query}. */
    default String restoring(Row setting) {
        return setting.text(1);
    }

    /** Undoes what no setting shows, and returns whether the connection is then fit for its pool. */
    default boolean undoTheRest() throws SQLException {
        return true;
    }
}
