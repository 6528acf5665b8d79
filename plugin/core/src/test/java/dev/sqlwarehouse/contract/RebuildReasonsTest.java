package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The log and a dry run name the one thing for which a dynamic table is rebuilt. */
class RebuildReasonsTest {
    private static final String SOURCES = "sources: [{name: raw, tables: [{name: t%s}]}]";

    @Test
    void eachChangeIsNamed(@TempDir Path folder) {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.sql(
                "create schema raw; create table raw.t as select i as id, i as seq, i % 3 as k from range(30) as r(i)");
        project.write("models/sources.yml", SOURCES.formatted(""));
        project.write("models/v.sql", "select id, k from ${source('raw', 't')}");
        project.write(
                "models/m.sql",
                "<@config materialized='dynamic'/> select k, count(*) as n from ${ref('v')} group by k");
        assertReason(project, "", "first build");

        project.write("models/v.sql", project.read("models/v.sql") + " where id > 0");
        assertReason(project, "", "the view v changed");
        project.write("models/sources.yml", SOURCES.formatted(", change_tracking: append_only, cursor: id"));
        assertReason(project, "", "the changes of raw.t are now found another way");
        project.write("models/sources.yml", SOURCES.formatted(", change_tracking: append_only, cursor: seq"));
        assertReason(project, "", "the cursor of raw.t changed");
        project.sql("alter table raw.t alter k type integer");
        assertReason(project, "", "the columns of raw.t changed");
        project.write("models/m.sql", project.read("models/m.sql") + " having count(*) > 1");
        assertReason(project, "", "its SQL changed");
        assertReason(project, " -Dwarehouse.timeZone=Asia/Tokyo", "its config changed: warehouse.timeZone");
    }

    private static void assertReason(TestProject project, String flags, String reason) {
        assertThat(project.succeeds("run -DdryRun" + flags)).contains("full: " + reason);
        assertThat(project.succeeds("run" + flags)).contains("full: " + reason);
    }
}
