package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A join that compares every pair of rows passes any small test, so the engine's plans are read instead. */
class DuckDbPlansTest {
    /** Statements on the node's rows, as against look-ups with bound values and writes to the run history. */
    private static final Pattern ON_ROWS =
            Pattern.compile("(?s)(?!.*(\\?|node_runs))(create temporary|create table|merge|delete|insert|select) .*");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        snapshots | unique_key=['a', 'b'] strategy='check' check_cols='all' hard_deletes='invalidate'
        snapshots | unique_key=['a', 'b'] strategy='timestamp' updated_at='seen' hard_deletes='new_record'
        models    | unique_key=['a', 'b'] materialized='incremental'
        models    | unique_key=['a', 'b'] materialized='incremental' incremental_strategy='delete+insert'
        models    | materialized='dynamic'
        """)
    void everyJoinOfAWriteIsHashed(String folder, String config, @TempDir Path directory) throws IOException {
        var project = new TestProject(directory, TestEngine.DUCKDB);
        project.closeBetweenGoals();
        project.write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}]}]");
        project.write(folder + "/n.sql", "<@config " + config + "/> " + OnEngine.FROM_T);
        project.write("tests/reads_the_preview.sql", "select * from ${ref('n')} where a % 7 = 9 and seen is not null");
        project.sql("""
            create schema raw;
            create table raw.t as select n // 4 as a, nullif(n % 4, 0) as b, date '2024-01-01' as seen from range(8000) as r(n)""");
        project.succeeds("build");
        project.sql("update raw.t set seen = seen + 1, a = a + 500");
        Path database = project.file("./warehouse.duckdb");
        Path before = Files.copy(database, project.file("./before"));
        List<String> statements = new ArrayList<>();
        project.beforeStatement(statements::add);
        project.succeeds("build -Dwarehouse.threads=1");
        Files.copy(before, database, StandardCopyOption.REPLACE_EXISTING);

        assertThat(statements).anyMatch(sql -> sql.startsWith("merge") || sql.startsWith("delete"));
        project.withSession(session -> {
            for (String sql :
                    statements.stream().filter(ON_ROWS.asMatchPredicate()).toList()) {
                assertThat(session.query("explain " + sql).get(0).text(1))
                        .as(sql)
                        .doesNotContain("NL_JOIN", "NESTED_LOOP");
                if (sql.startsWith("create")) {
                    session.execute(sql);
                }
            }
            return session;
        });
    }
}
