package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;

/** What every topic of the contract is given: an empty project with the sources {@code raw.t} and {@code raw.u}. */
interface OnEngine {
    String FROM_T = "select * from ${source('raw', 't')}";

    String TABLE = "materialized='table'";
    String DYNAMIC = "materialized='dynamic'";
    String CHECK_ALL = "unique_key='id' strategy='check' check_cols='all'";

    String IN_SANDBOX = " -Dwarehouse.schema=pr -Dbase=analytics";

    TestEngine engine();

    TestProject project();

    default void model(String name, String config, String query) {
        project().write("models/" + name + ".sql", (config.isEmpty() ? "" : "<@config " + config + "/>\n") + query);
    }

    default void snapshot(String config) {
        project().write("snapshots/s.sql", "<@config " + config + "/>\n" + FROM_T);
    }

    /** Makes {@code raw.t} anew. */
    default void source(String columns, String rows) {
        project()
                .sql("drop table if exists raw.t; create table raw.t (" + columns + ")"
                        + (rows.isEmpty() ? "" : "; insert into raw.t values " + rows));
    }

    default void sql(String statements) {
        project().sql(statements);
    }

    default String succeeds(String line) {
        return project().succeeds(line);
    }

    default String fails(String line) {
        return project().fails(line);
    }

    default void assertRows(String query, String... expected) {
        assertThat(project().rows(query)).as(query).containsExactlyInAnyOrder(expected);
    }

    default void assertNoScratch() {
        assertThat(project().relations("analytics")).noneMatch(name -> name.startsWith("__"));
    }

    /** What a view that is made by hand needs, so that the plugin may give it other columns. */
    default String followingItsColumns() {
        return engine() == TestEngine.TRINO ? "security invoker" : "";
    }

    /** Returns how the log words a refresh by a key. On Trino, counting the keys of a total would take a statement. */
    default String byTotals(String key, String count) {
        return "incremental by " + key + (engine() == TestEngine.TRINO ? "" : ": " + count);
    }

    /** Returns what the log says of an input that breaks its promise. An Iceberg table needs none, so its refresh goes on. */
    default String unlessOnIceberg(String breach) {
        return engine() == TestEngine.TRINO ? "incremental" : breach;
    }
}
