package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.engine.DatabaseException;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.sql.Relation;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Hooks together with tests, indexes and retries, on the engines that have transactions. */
interface HookContract extends OnEngine {
    @Test
    default void hooksSeeTheirModelsIsIncremental() {
        source("what varchar", "");
        model(
                "m",
                "materialized='incremental' pre_hook=\"insert into raw.t values ('${is_incremental()?then('later', 'first')}')\"",
                "select 1 as id");
        project()
                .write(
                        "models/m.yml",
                        "models: [{name: m, config: {post_hook: \"<#if is_incremental()>insert into raw.t values ('yaml')</#if>\"}}]");

        succeeds("run");
        succeeds("run");
        succeeds("run -DfullRefresh");

        assertRows("select what from raw.t", "first", "later", "yaml", "first");
    }

    @Test
    default void testsJudgeTheRowsThatHooksLeaveAndTheirBadRowsAreKept() {
        project()
                .write(
                        "models/m.yml",
                        "models: [{name: m, columns: [{name: id, data_tests: [{unique: {store_failures: true}}]}]}]");
        model(
                "m",
                TABLE + " post_hook='delete from ${this} where id = 0'",
                "select * from (values (0), (0), (1)) as v(id)");
        succeeds("build");
        model("m", TABLE + " post_hook='insert into ${this} values (2)'", "select 2 as id");

        assertThat(fails("build")).contains("unique_m_id", "keeps its previous rows");

        assertRows("select id from analytics.m", "1");
        assertRows("select * from analytics_dbt_test__audit.unique_m_id", "2|2");
    }

    @Test
    default void hookOutsideTheTransactionIsTestedAfterItAndRetriedAlone() {
        project().write("models/m.yml", "models: [{name: m, columns: [{name: id, data_tests: [unique]}]}]");
        model(
                "m",
                "materialized='incremental' post_hook={'sql': 'insert into ${this} values (4711)', 'transaction': false}",
                "select 1 as id");
        var conflicts = new AtomicInteger(1);
        project().beforeStatement(statement -> {
            if (statement.contains("4711") && conflicts.getAndDecrement() > 0) {
                throw new DatabaseException(
                        new DatabaseException.Diagnosis(DatabaseException.Kind.CONFLICT, "clash", 0), statement);
            }
        });
        assertThat(succeeds("build")).contains("tried again");
        assertRows("select id from analytics.m", "1", "4711");

        model(
                "m",
                "materialized='incremental' post_hook={'sql': 'insert into ${this} values (4711)', 'transaction': false}",
                "select 2 as id");
        assertThat(fails("build")).contains("a post_hook that cannot be undone");
    }

    @Test
    default void indexThatAHookMadeIsLeftToTheHookAndOthersAreKept() {
        model("m", TABLE + " post_hook='create unique index by_hook on ${this} (id)'", "select 1 as id, 1 as v");
        succeeds("run");
        sql("create index by_hand on analytics.m (v)");

        succeeds("run");
        assertThat(attachmentsOfM()).containsExactlyInAnyOrder("index by_hook", "index by_hand");

        model("m", TABLE, "select 1 as id, 1 as v union all select 1, 2");
        succeeds("run");
        assertThat(attachmentsOfM()).containsExactly("index by_hand");
    }

    default Set<String> attachmentsOfM() {
        return project().withSession(session -> session.catalog().attachments(new Relation("analytics", "m"))).stream()
                .map(Attachment::words)
                .collect(toSet());
    }

    @Test
    default void aHooksSettingsReachNoOtherNode() {
        model("a", TABLE + " pre_hook=\"set time zone 'Asia/Shanghai'\"", "select 1 as n");
        model("b", TABLE, "select extract(timezone_hour from current_timestamp) = 0 as utc from ${ref('a')}");
        succeeds("run -Dwarehouse.threads=1");
        assertRows("select * from analytics.b", "true");
    }

    @Test
    default void aHookThatCommitsRunsAfterTheTestedRowsArePublished() {
        model(
                "m",
                TABLE + " pre_hook='commit; select 1; begin' post_hook=['commit', 'update ${this} set n = n + 1']",
                "select cast(${var('n')} as int) as n");
        project().write("models/m.yml", "models: [{name: m, columns: [{name: n, data_tests: [not_null]}]}]");
        succeeds("build -Dvar.n=1");
        assertThat(fails("build -Dvar.n=null")).contains("keeps its previous rows");
        assertRows("select * from analytics.m", "2");
    }
}
