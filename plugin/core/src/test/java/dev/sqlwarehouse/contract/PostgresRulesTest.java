package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlwarehouse.testing.TestEngine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What PostgreSQL itself enforces: grants, constraints and read-only queries. */
@Tag("postgres")
class PostgresRulesTest extends ProjectTest {
    PostgresRulesTest() {
        super(TestEngine.POSTGRES);
    }

    private String newRole() {
        String role = "reader_" + UUID.randomUUID().toString().replace("-", "");
        sql("create role " + role);
        return role;
    }

    @Test
    void grantsAddUpWithAPlusAndLetTheirRolesRead() {
        String everywhere = newRole();
        String added = newRole();
        project().write("warehouse.yml", "models: {+schema: marts, +grants: {select: [" + everywhere + "]}}");
        model("more", "grants={'+select': ['" + added + "']}", "select 1 as n");
        model("other", TABLE + " grants={'select': ['" + added + "']}", "select 2 as n");

        succeeds("run");

        sql("set role " + everywhere + "; select * from analytics_marts.more");
        sql("set role " + added + "; select * from analytics_marts.more, analytics_marts.other");
        assertThatThrownBy(() -> sql("set role " + everywhere + "; select * from analytics_marts.other"))
                .hasMessageContaining("permission denied for table");
    }

    private void constrain(String constraints) {
        project()
                .write(
                        "models/m.yml",
                        "models: [{name: m, constraints: [" + constraints
                                + "], columns: [{name: id, data_type: integer}]}]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "dynamic"})
    void constraintsBindOtherWritersAndGoWhenTheyAreRemoved(String kind) {
        source("id int", "(1)");
        model("m", "materialized='" + kind + "' contract={'enforced': true}", FROM_T);
        constrain("{type: primary_key, columns: [id]}, {type: check, name: small, expression: id < 5}");
        succeeds("run");
        succeeds("run");
        assertThatThrownBy(() -> sql("insert into analytics.m values (1)")).hasMessageContaining("duplicate key");
        assertThatThrownBy(() -> sql("insert into analytics.m values (7)")).hasMessageContaining("\"small\"");

        constrain("{type: check, name: small, expression: id < 9}");
        sql("insert into raw.t values (1), (7), (null)");
        succeeds("run");

        assertRows("select id from analytics.m", "1", "1", "7", "NULL");
        assertRows("select conname from pg_constraint where conrelid = 'analytics.m'::regclass", "small");
    }

    @Test
    void aKeyThatTheTableHasAlreadyIsNotAddedAgain() {
        source("id int", "(2)");
        sql(
                "create schema analytics; create table analytics.m (id int primary key); insert into analytics.m values (1)");
        model("m", "materialized='incremental' contract={'enforced': true}", FROM_T);
        constrain("{type: primary_key, columns: [id]}");

        succeeds("run");

        assertRows("select conname from pg_constraint where conrelid = 'analytics.m'::regclass", "m_pkey");
    }

    @Test
    void aFunctionInATemplatesQueryCannotWriteEvenBetweenHooks() {
        source("id int", "(1)");
        sql("create function raw.wipe() returns int language sql as 'delete from raw.t returning id'");
        model("m", TABLE + " post_hook='select 1'", FROM_T);
        project()
                .write(
                        "tests/wipes.sql",
                        "select * from ${ref('m')} where id > ${query('select raw.wipe() as n')?size} + 5");
        assertThat(fails("build")).contains("tests/wipes.sql:1: a template's query cannot write");

        project().write("tests/wipes.sql", "select * from ${ref('m')} where id > ${query('select 1 as n')?size} + 5");
        succeeds("build");

        assertRows("select * from raw.t, analytics.m", "1|1");
    }

    @Test
    @Timeout(1_200)
    void aLargeDynamicTableIsNotCountedAndATruncateIsStillNoticed() {
        sql("create table raw.t as select n as id from generate_series(1, 120000) as n");
        model("d", DYNAMIC, FROM_T);
        succeeds("run");
        String counted = "select pg_stat_get_tuples_inserted('analytics.d'::regclass)";
        while (!project().rows(counted).equals(List.of("120000"))) {
            Thread.onSpinWait();
        }
        List<String> statements = Collections.synchronizedList(new ArrayList<>());
        project().beforeStatement(statements::add);

        assertThat(succeeds("run")).contains("unchanged");
        assertThat(statements).isNotEmpty().doesNotContain("select count(*) from \"analytics\".\"d\"");

        sql("truncate analytics.d");
        assertThat(succeeds("run")).contains("something else wrote to the table");
    }

    /** Between the two readers someone writes, and after the run takes it back. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "select 1 | select 1 | 1",
                "insert into raw.t values (1, 100) | delete from raw.t where v = 100 | 2",
                "update raw.t set v = v + 100 | update raw.t set v = v - 100 | 1"
            })
    void readersShareALookAtAChangedInputOnlyWhereThatIsSafe(String write, String undo, int digests) {
        source("id int, v int", "(1, 1)");
        List.of("a", "b")
                .forEach(name -> model(name, DYNAMIC, "select id, sum(v) as v from ${source('raw', 't')} group by id"));
        succeeds("run");
        sql("insert into raw.t values (1, 2)");
        List<String> statements = new CopyOnWriteArrayList<>();
        project().beforeStatement(statement -> {
            if (statement.contains("into \"analytics__state\".\"positions\"") && !statements.contains(write)) {
                statements.add(write);
                sql(write);
            }
            statements.add(statement);
        });
        succeeds("run -Dwarehouse.threads=1");
        assertThat(statements)
                .filteredOn(statement -> statement.contains("sum(hashtext"))
                .hasSize(digests);

        sql(undo);
        succeeds("run");
        assertRows("select v from analytics.a union all select v from analytics.b", "3", "3");
    }

    @Test
    void aSandboxNeedsOnlyToReadItsBaseAndDoesNotWaitForItsRun() {
        source("id int, a int", "(1, 1)");
        model(
                "m",
                "materialized='incremental' unique_key='id'",
                "select id, a * ${var('a', 1)} as a from ${source('raw', 't')}");
        model("slow", TABLE, "select 1 as marker");
        succeeds("run");
        String role = "role_" + UUID.randomUUID().toString().replace("-", "");
        sql("""
                create role %1$s login password 'role-secret'; grant create on database %2$s to %1$s;
                grant usage on schema raw, analytics, analytics__state to %1$s;
                grant select on all tables in schema raw, analytics, analytics__state to %1$s""".formatted(role, project().rows("select current_database()").get(0)));
        String flags = IN_SANDBOX
                + " -Dvar.a=2 -Dwarehouse.lockTimeout=1s -Dwarehouse.password=role-secret -Dwarehouse.user=" + role;
        var begun = new AtomicBoolean();
        List<String> answers = new CopyOnWriteArrayList<>();
        project().beforeStatement(statement -> {
            if (statement.startsWith("create") && statement.contains("1 as marker") && !begun.getAndSet(true)) {
                Stream.of("plan", "build", "diff")
                        .map(goal -> succeeds(goal + flags))
                        .forEach(answers::add);
            }
        });

        succeeds("run -Dselect=slow");

        assertThat(answers).hasSize(3).last().asString().contains("1 changed");
        assertRows("select a from analytics.m union all select a from pr.m", "1", "2");
    }
}
