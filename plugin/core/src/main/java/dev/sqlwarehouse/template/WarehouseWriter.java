package dev.sqlwarehouse.template;

import dev.sqlwarehouse.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Represents the warehouse as a hook or a called macro has it, which may also change it while it is rendered. */
public interface WarehouseWriter extends WarehouseReader {
    /** Says how a node of this run ended. {@code status} is dbt's word, and {@code sql} its query as it ran. */
    record Finished(
            String id,
            Optional<String> sql,
            String status,
            Instant started,
            Duration took,
            OptionalLong rows,
            String message) {}

    /** Runs any SQL, and gives the rows of its last statement. */
    Result execute(Sql sql, int most);

    /** The list is empty until the run's end. */
    List<Finished> results();

    /** Begins a transaction for the statements that follow, unless one is open or the engine has none. */
    void begin();

    /** Commits the transaction that the template has begun. What runs in a node's own transaction commits with that. */
    void commit();
}
