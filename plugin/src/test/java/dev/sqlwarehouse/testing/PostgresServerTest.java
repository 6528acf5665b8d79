package dev.sqlwarehouse.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("postgres")
class PostgresServerTest {
    @Test
    void givesSeparateDatabasesBehindAPassword() throws SQLException {
        Server first = PostgresServer.get().newDatabase();
        Server second = PostgresServer.get().newDatabase();
        Loopback.execute(first, "create table t (a int)");

        assertThatThrownBy(() -> Loopback.execute(second, "table t")).hasMessageContaining("does not exist");
        assertThatThrownBy(new Server(first.url(), first.user(), "wrong")::connect)
                .hasMessageContaining("password authentication failed");
    }

    @Test
    void aRestartEndsConnectionsAndKeepsTheAddress() throws SQLException {
        Server database = PostgresServer.get().newDatabase();
        try (Connection before = database.connect()) {
            PostgresServer.get().restart();

            assertThat(before.isValid(5)).isFalse();
        }
        try (Connection after = database.connect()) {
            assertThat(after.isValid(5)).isTrue();
        }
    }
}
