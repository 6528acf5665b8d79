package dev.sqlwarehouse.compile;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad config for the features around deployment is refused while compiling, so before any write. */
class DeployConfigTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <@config indexes=[{'columns': ['a'], 'type': 'blom'}]/> select 1 |  | did you mean 'bloom'?
            <@config refresh_interval='61 * * * *'/> select 1 |  | five cron fields
            <@config refresh_interval='soon'/> select 1 |  | a number with a unit
            <@config materialized='incremental' incremental_strategy='microbatch'/> select 1 |  | 'event_time' is missing
            <@config contract={'enforced': true}/> select 1 |  | the contract has no columns
            <@config grants={'selct': ['a']}/> select 1 |  | did you mean 'select'?
            select * from ${stream('s')} | streams: [{name: s, source: raw.t}] | only an incremental model
            select * from ${stream('z')} | streams: [{name: s, source: raw.t}] | no stream named 'z'
            select 1 | streams: [{name: s, source: raw.x}] | has no table 'x'
            select 1 | sources: [{name: b, tables: [{name: t, change_tracking: append_only}]}] | needs a cursor
            select 1 | pipes: [{name: p, into: raw.x, files: {path: a.csv}}] | did you mean 'raw.t'?
            select * from ${source('raw', 't')} | unit_tests: [{name: u, model: m, expect: {rows: []}}] | no rows are given
            select 1 | on-run-end: "grant {{ this }}" | Jinja
            """)
    void isRefused(String model, String yaml, String message, @TempDir Path folder) {
        var project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("models/sources.yml", "sources: [{name: raw, tables: [{name: t}]}]");
        project.write("models/m.sql", model);
        project.write("models/more.yml", requireNonNullElse(yaml, ""));

        project.closeBetweenGoals();
        assertThat(project.fails("build")).contains(message).containsPattern("models/\\w+\\.\\w+(:1)?: ");
        assertThat(folder.resolve("warehouse.duckdb")).doesNotExist();
    }
}
