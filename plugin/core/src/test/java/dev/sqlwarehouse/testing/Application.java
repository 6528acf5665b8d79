package dev.sqlwarehouse.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;

/** An application's database, whose table {@code orders} the pipe {@code p} mirrors into {@code raw.t}. */
public record Application(TestProject project, Server server) {
    public static Application onPostgres(TestProject project) {
        return new Application(project, PostgresServer.ofApplications().newDatabase());
    }

    public static Application onMariaDb(TestProject project) {
        return new Application(project, MariaDbServer.get().newDatabase());
    }

    /** The plugin has no reader of its own for DuckDB, which so stands for any database with a JDBC driver. */
    public static Application onAnyJdbc(TestProject project) {
        return new Application(
                project, TestEngine.DUCKDB.newDatabase(project.folder().resolve("src")));
    }

    /** Declares the pipe, with further keys of its {@code database} in YAML's flow style. */
    public void mirror(String keys) {
        mirrorAs(server.user(), server.password(), keys);
    }

    public void mirrorAs(String user, String password, String keys) {
        project.setEnvironment("APP_PASSWORD", password);
        new PipeProject(project)
                .pipe("database: {url: '%s', user: '%s', password: \"${env_var('APP_PASSWORD')}\", table: orders, %s}"
                        .formatted(server.url(), user, keys));
    }

    public void sql(String statements) {
        try {
            Loopback.execute(server, statements);
        } catch (SQLException failure) {
            throw new IllegalStateException(statements, failure);
        }
    }

    /** Each row as its cells joined by {@code |}, with NULL for a null. */
    public List<String> rows(String query) {
        try (java.sql.Connection connection = server.connect();
                java.sql.Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(query)) {
            List<String> rows = new ArrayList<>();
            while (results.next()) {
                var row = new StringJoiner("|");
                for (int index = 1; index <= results.getMetaData().getColumnCount(); index++) {
                    row.add(Objects.toString(results.getString(index), "NULL"));
                }
                rows.add(row.toString());
            }
            return rows;
        } catch (SQLException failure) {
            throw new IllegalStateException(query, failure);
        }
    }

    public void assertMirrored(String columns) {
        assertThat(project.rows("select " + columns + " from raw.t"))
                .containsExactlyInAnyOrderElementsOf(rows("select " + columns + " from orders"));
    }

    /** Makes a login without privileges, whose password is its name after {@code pw-}. */
    public String newLogin() {
        String name = "reader_" + UUID.randomUUID().toString().substring(0, 8);
        sql(
                server.url().startsWith("jdbc:mariadb:")
                        ? "create user %s@'127.0.0.1' identified by 'pw-%1$s'".formatted(name)
                        : "create role %s login password 'pw-%1$s'".formatted(name));
        return name;
    }
}
