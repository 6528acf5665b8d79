package dev.sqlwarehouse.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("trino")
class TrinoServerTest {
    private final String schema = "test_" + Long.toUnsignedString(System.nanoTime());

    @Test
    void icebergChangesRowsAndKeepsViews() throws SQLException {
        try (Connection connection = TrinoServer.get().iceberg().connect();
                Statement statement = connection.createStatement()) {
            statement.execute("create schema " + schema);
            connection.setSchema(schema);
            statement.execute("create table t as select 1 as a");
            statement.execute("create view v as select a from t");
            statement.execute("update t set a = 2");

            try (ResultSet rows = statement.executeQuery("select a from v")) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.getInt(1)).isEqualTo(2);
            }
        }
    }

    @Test
    void memoryRefusesToChangeRows() throws SQLException {
        Server memory = TrinoServer.get().memory();
        Loopback.execute(memory, "create schema " + schema);
        Loopback.execute(memory, "create table " + schema + ".t as select 1 as a");

        assertThatThrownBy(() -> Loopback.execute(memory, "update " + schema + ".t set a = 2"))
                .hasMessageContaining("does not support");
    }
}
