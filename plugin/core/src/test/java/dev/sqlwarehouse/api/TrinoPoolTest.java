package dev.sqlwarehouse.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlwarehouse.engine.Cancellation;
import dev.sqlwarehouse.engine.ConnectionSettings;
import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.Engine;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.testing.Server;
import dev.sqlwarehouse.testing.TrinoServer;
import io.trino.jdbc.TrinoConnection;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each pool here has one connection, so the application gets the very one that the session had. */
@Tag("trino")
class TrinoPoolTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"set time zone 'Asia/Tokyo'", "set time zone local", "use system.metadata"})
    void theJobHasItsOwnZoneAndCatalogAndLeavesTheApplicationsAsFound(String setup) {
        try (var pool = WarehouseTest.pool(TrinoServer.get().newCatalog(folder), 1, setup)) {
            Map<String, Object> before = surroundings(pool);

            try (Session session = borrow(pool)) {
                assertThat(session.query("select current_timezone() || ' ' || current_catalog")
                                .get(0)
                                .text(0))
                        .isEqualTo("Europe/Oslo " + session.dialect().database());
                session.execute("set time zone 'America/Lima'");
                session.execute("use system.runtime");
            }

            assertThat(surroundings(pool)).isEqualTo(before);
        }
    }

    @Test
    void aCatalogThatIsDroppedMeanwhileCostsNoConnection() throws SQLException {
        Server server = TrinoServer.get().newCatalog(folder);
        try (var pool = WarehouseTest.pool(server, 1, "set time zone local")) {
            Connection lent = physical(pool);

            try (Session session = borrow(pool)) {
                session.execute("drop catalog " + session.dialect().database());
            }

            assertThat(lent.isClosed()).isFalse();
        }
    }

    @Test
    void aConnectionThatCannotBePutBackIsNotLentAgain() throws SQLException {
        try (var pool = WarehouseTest.pool(TrinoServer.get().newCatalog(folder), 1, "set time zone local")) {
            Map<String, Object> before = surroundings(pool);
            Connection lent = physical(pool);

            try (Session unused = borrow(pool)) {
                lent.close();
            }

            assertThat(surroundings(pool)).isEqualTo(before);
        }
    }

    @Test
    void aSessionThatCannotStartGivesItsConnectionBack() throws SQLException {
        try (var pool = WarehouseTest.pool(TrinoServer.get().newCatalog(folder), 1, "set time zone local")) {
            physical(pool).setSessionProperty("query_max_run_time", "nonsense");

            assertThatThrownBy(() -> borrow(pool)).isInstanceOf(DatabaseException.class);

            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        }
    }

    private static TrinoConnection physical(HikariDataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return connection.unwrap(TrinoConnection.class);
        }
    }

    private static Map<String, Object> surroundings(HikariDataSource pool) {
        return Jdbi.create(pool)
                .withHandle(handle -> handle.select("select current_timezone(), current_catalog, current_schema")
                        .mapToMap()
                        .one());
    }

    private Session borrow(HikariDataSource pool) {
        return Engine.of(pool.getJdbcUrl())
                .connect(new ConnectionSettings(
                        pool.getJdbcUrl(),
                        "",
                        "",
                        Optional.of(pool),
                        Optional.empty(),
                        folder,
                        Duration.ZERO,
                        Duration.ZERO,
                        ZoneId.of("Europe/Oslo"),
                        false,
                        new Cancellation(),
                        (level, message) -> {}));
    }
}
