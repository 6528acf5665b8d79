package dev.sqlwarehouse.state;

import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.stream.Stream;

/** Lists the tables of the state schema. Rows are only ever added, which every engine does atomically. */
enum StateTable {
    /** Says which node builds each relation. For one relation, the highest claim number holds. */
    OWNERS(
            "owners",
            "claim_number bigint",
            "schema_name varchar",
            "relation_name varchar",
            "project varchar",
            "node_id varchar",
            "kind varchar"),
    /** Says how far each dynamic table, stream consumer and the like has read. For one reader, the highest number holds. */
    POSITIONS("positions", "position_number bigint", "reader varchar", "content varchar"),
    /** Says what each version of a node was built from. */
    DEFINITIONS("definitions", "node_id varchar", "fingerprint varchar", "content varchar"),
    /** Holds one row for each node of each run. */
    NODE_RUNS(
            "node_runs",
            "run_number bigint",
            "project varchar",
            "goal varchar",
            "arguments varchar",
            "node_id varchar",
            "kind varchar",
            "status varchar",
            "started_at timestamp",
            "millis bigint",
            "row_count bigint",
            "detail varchar",
            "fingerprint varchar",
            "phases varchar");

    private final String table;
    private final String definition;

    StateTable(String table, String... columns) {
        this.table = table;
        this.definition = String.join(",", columns);
    }

    Relation in(String schema) {
        return new Relation(schema, table);
    }

    List<Column> columns() {
        return Stream.of(definition.split(",", -1))
                .map(column -> column.split(" ", 2))
                .map(parts -> new Column(parts[0], SqlType.parse(parts[1])))
                .toList();
    }
}
