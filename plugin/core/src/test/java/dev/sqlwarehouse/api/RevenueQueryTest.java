package dev.sqlwarehouse.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RevenueQueryTest {
    @Test
    void theBestCustomerComesFirst(@TempDir Path folder) {
        String url = "jdbc:duckdb:" + folder.resolve("test.duckdb");
        Jdbi database = Jdbi.create(url);
        database.useHandle(handle -> handle.execute("""
            create schema app;
            create table app.orders as from (values ('ann', 10), ('bob', 25), ('ann', 20)) as o(customer, total)"""));

        Warehouse.builder("shop")
                .sourcesOnClassPath("warehouse")
                .url(url, "", "")
                .build()
                .job(Goal.BUILD)
                .run();

        String query = "select customer from analytics.revenue order by revenue desc";
        List<String> best = database.withHandle(
                handle -> handle.select(query).mapTo(String.class).list());
        assertThat(best).containsExactly("ann", "bob");
    }
}
