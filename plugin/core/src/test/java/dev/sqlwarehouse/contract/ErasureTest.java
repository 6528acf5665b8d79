package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the steps of the page on production, and then searches every table for the person. */
class ErasureTest {
    private static final String PERSON = "ann@example.com";

    @Test
    @Tag("slow")
    void noTableHoldsThePersonAfterwards(@TempDir Path folder) {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("models/all.yml", """
            sources: [{name: raw, tables: [{name: people, columns: [{name: email, data_type: varchar}, {name: age, data_type: integer}]}]}]
            pipes: [{name: files, into: raw.people, on_error: quarantine, files: {path: "landing/*.csv"}}]
            streams: [{name: changes, source: raw.people, show_initial_rows: true}]
            models: [{name: adults, columns: [{name: age, data_tests: [{accepted_range: {max_value: 40, config: {severity: warn, store_failures: true}}}]}]}]""");
        project.write(
                "models/adults.sql",
                "<@config materialized='dynamic'/> select email, age from ${source('raw', 'people')} where age > 17");
        project.write(
                "models/oldest.sql",
                "<@config materialized='dynamic'/> select email, max(age) as age from ${ref('adults')} group by email");
        project.write(
                "models/audit_log.sql",
                "<@config materialized='incremental'/> select email, __change_type as change from ${stream('changes')}");
        project.write(
                "snapshots/history.sql",
                "<@config unique_key='email' strategy='check' check_cols='all'/> select * from ${ref('oldest')}");
        project.write("./landing/1.csv", "email,age\nbob@example.com,30\n%1$s,41\n%1$s,old\n".formatted(PERSON));
        project.succeeds("build -DasOf=2024-01-01");
        project.write("./landing/2.csv", "email,age\n" + PERSON + ",42\n");
        project.succeeds("build -DasOf=2024-01-03");
        project.succeeds("rewind -Dselect=history -Dto=2024-01-02 -Dapply");
        project.write("models/oldest.sql", project.read("models/oldest.sql").replace("max(", "min("));
        project.succeeds("build -Dwarehouse.schema=pr -Dbase=analytics");
        assertThat(tablesWithThePerson(project)).hasSizeGreaterThan(9);

        project.sql(
                "delete from raw.people where email = '%1$s'; delete from raw.people__quarantine where _record like '%%%1$s%%'"
                        .formatted(PERSON));
        project.succeeds("build");
        for (String table : List.of("history", "audit_log")) {
            project.sql("delete from analytics." + table + " where email = '" + PERSON + "'");
        }
        project.relations("analytics__state").stream()
                .filter(name -> name.startsWith("rewound_"))
                .forEach(name -> project.sql("drop table analytics__state." + name));
        project.sql("update analytics__state.node_runs set detail = '' where detail like '%" + PERSON + "%'");
        project.succeeds("prune -Dall -Ddrop -Dwarehouse.schema=pr");
        project.succeeds("build");

        assertThat(tablesWithThePerson(project)).isEmpty();
        assertThat(project.rows("select email from analytics.history")).containsExactly("bob@example.com");
    }

    private static List<String> tablesWithThePerson(TestProject project) {
        return project.rows("select schema_name || '.' || table_name from duckdb_tables()").stream()
                .filter(table -> !project.rows(
                                "select 1 from " + table + " as r where cast(r as varchar) like '%" + PERSON + "%'")
                        .isEmpty())
                .toList();
    }
}
