package dev.sqlwarehouse.engine.catalog;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Represents a table in which triggers log each row that another table gains or loses, with the transaction that wrote it. */
public interface TriggerLog {
    /** Runs a query whose result is small. */
    interface Queries extends Function<String, List<Row>> {}

    /**
     * Says where the log stands for one snapshot.
     *
     * @param generation changes whenever the table may have changed without the triggers' knowledge
     * @param needsCount whether rows can also go in a way that only their number shows
     */
    record Mark(String generation, String snapshot, boolean needsCount) {}

    /** Holds a query for logged rows, whose last column is their sign, with their number and the sum of their signs. */
    record Changes(String query, long count, long net) {}

    /** Makes or mends the log and its triggers, if they need it. {@code location} is where they were asked for. */
    void install(Session session, Location location);

    /** The result is empty unless the log is whole, and the session reads at one snapshot without writes of its own. */
    Optional<Mark> mark(Queries queries);

    /** Returns what has committed after a snapshot of the present generation. The result is empty if the log lacks some of it. */
    Optional<Changes> since(String snapshot, String signColumn, Queries queries);

    /** Returns the steps that delete what these readers' snapshots all see. One that is over {@code mostRows} behind is not waited for. */
    List<Step> trim(List<String> snapshots, long mostRows, Queries queries);

    /** Drops the log and its triggers, whichever table they are on. */
    void drop(Session session);
}
