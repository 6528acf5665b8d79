package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Snapshots. {@link SnapshotSimulation} covers ordinary change; the other tests cover what surrounds it. */
interface SnapshotContract extends OnEngine {

    String BY_TIMESTAMP = "unique_key='id' strategy='timestamp' updated_at='changed'";

    default String snapshotOn(int day) {
        return succeeds("snapshot -DasOf=2024-01-0" + day);
    }

    @Test
    @Variant
    default void everyModeFollowsTheModel() {
        new SnapshotSimulation(project())
                .run(
                        List.of(
                                Map.of(0, 1, 1, 1, 2, 0, 3, 1),
                                Map.of(0, 2, 2, 1, 3, 1),
                                Map.of(0, 2, 2, 1, 3, 1),
                                Map.of(1, 1, 2, 0),
                                Map.of(0, 1, 1, 2, 3, 1)),
                        Set.of(2),
                        Map.of(3, 1));
    }

    @Test
    default void hasDbtsLayoutAndTellsItsCounts() {
        snapshot("unique_key='id' strategy='check' check_cols=['v'] hard_deletes='new_record'");
        source("id int, v int, note int", "(1, 1, 1), (2, 1, 1), (3, 1, 1)");
        snapshotOn(1);
        source("id int, v int, note int", "(1, 2, 1), (3, 1, 2), (4, 1, 1), (5, 1, 1)");

        assertThat(snapshotOn(2)).contains("2 new, 1 changed, 1 deleted");
        assertThat(project().columns("analytics.s"))
                .containsExactly(
                        "id integer",
                        "v integer",
                        "note integer",
                        "dbt_scd_id varchar",
                        "dbt_updated_at timestamp(6)",
                        "dbt_valid_from timestamp(6)",
                        "dbt_valid_to timestamp(6)",
                        "dbt_is_deleted varchar");
        assertRows("select note from analytics.s where id = 3", "1");
    }

    @Test
    @Variant
    default void columnsComeGoAndWiden() {
        snapshot(CHECK_ALL);
        source("id int, v int, gone int", "(1, 1, 1), (2, 2, 2), (3, 3, 3)");
        snapshotOn(1);
        source("id int, v int, fresh int", "(1, 1, 9), (2, 2, null), (3, 3, null)");
        assertThat(fails("snapshot -DasOf=2024-01-02")).contains("{name: fresh, renamed_from: gone}");
        project().write("snapshots/s.yml", "snapshots: [{name: s, columns: [{name: fresh, renamed_from: fresh}]}]");
        snapshotOn(2);
        source("id bigint, v decimal(3,1), fresh int", "(1, 1, 9), (2, 2.6, null), (3, 3, null)");
        snapshotOn(3);

        assertRows(
                "select id, v, gone, fresh, cast(dbt_valid_to as date) from analytics.s",
                "1|1.0|1|NULL|2024-01-02",
                "1|1.0|NULL|9|NULL",
                "2|2.0|2|NULL|2024-01-03",
                "2|2.6|NULL|NULL|NULL",
                "3|3.0|3|NULL|NULL");
    }

    @Test
    @Variant
    default void refusesToRewriteThePast() {
        snapshot(CHECK_ALL + " hard_deletes='invalidate'");
        source("id int, v int", "(1, 1), (2, 1)");
        snapshotOn(1);
        source("id int, v int", "(2, 1)");
        snapshotOn(3);
        source("id int, v int", "(1, 1), (2, 1)");

        assertThat(fails("snapshot -DasOf=2024-01-03")).contains("id=1", "already reaches 2024-01-03 00:00:00");
        assertRows("select count(*) from analytics.s", "2");
    }

    @Test
    @Variant
    default void refusesDuplicatesAndImpossibleTimes() {
        snapshot(BY_TIMESTAMP);
        source("id int, changed date", "(7, date '2024-01-01'), (7, date '2024-01-02')");
        assertThat(fails("snapshot")).contains("1 duplicate key", "id=7");

        source("id int, changed date", "(1, null), (2, date '2024-01-03'), (3, date '2024-01-02')");
        assertThat(fails("snapshot -DasOf=2024-01-01")).contains("2 rows (id=1, id=2)");
        assertThat(project().relations("analytics")).isEmpty();
    }

    @Test
    default void warnsWhereUpdatedAtGoesBackwards() {
        snapshot(BY_TIMESTAMP);
        source("id int, changed date", "(1, date '2024-01-02')");
        snapshotOn(3);
        source("id int, changed date", "(1, date '2024-01-01')");

        assertThat(snapshotOn(4)).contains("updated_at went backwards in 1 row (id=1)", "0 changed");
    }

    @Test
    @Variant
    default void guardsAgainstAnEmptyExport() {
        snapshot(CHECK_ALL + " invalidate_hard_deletes=true max_deleted_percent=50");
        source("id int", "(1), (2)");
        snapshotOn(1);
        source("id int", "");
        assertThat(fails("snapshot")).contains("2 of 2 keys", "max_deleted_percent");

        snapshot(CHECK_ALL + " invalidate_hard_deletes=true");
        assertThat(fails("snapshot")).contains("all 2 open rows would be closed", "max_deleted_percent=100");
        assertRows("select count(dbt_valid_to) from analytics.s", "0");
        snapshot(CHECK_ALL + " invalidate_hard_deletes=true max_deleted_percent=100");
        assertThat(snapshotOn(2)).contains("2 deleted");
    }

    @Test
    @Variant
    default void continuesDbtsTableAndFollowsChangedSettings() {
        sql("""
                create schema analytics;
                create table analytics.s (id int, v varchar, dbt_scd_id varchar(32), dbt_updated_at date, since date, dbt_valid_to date);
                insert into analytics.s values
                  (1, 'old', 'same', date '2023-01-01', date '2023-01-01', null), (2, 'b', 'same', date '2023-01-01', date '2023-01-01', null)""");
        source("id int, v varchar", "(1, 'new'), (2, 'b')");
        snapshot(CHECK_ALL);
        assertThat(fails("snapshot")).contains("lacks dbt_valid_from");

        String renamed = CHECK_ALL + " snapshot_meta_column_names={'dbt_valid_from': 'since'}";
        snapshot(renamed + " hard_deletes='new_record' dbt_valid_to_current=\"date '9999-12-31'\"");
        succeeds("snapshot -DasOf=2024-01-01T12:00");
        String history = "select id, v, since, dbt_valid_to, dbt_is_deleted from analytics.s";
        assertRows(
                history,
                "1|old|2023-01-01 00:00:00|2024-01-01 12:00:00|False",
                "1|new|2024-01-01 12:00:00|9999-12-31 00:00:00|False",
                "2|b|2023-01-01 00:00:00|9999-12-31 00:00:00|False");

        snapshot(renamed);
        assertThat(snapshotOn(2)).contains("0 new, 0 changed");
        assertRows("select v from analytics.s where dbt_valid_to is null", "new", "b");
    }

    @Test
    @Variant
    default void continuesInTheZoneThatDbtUsedAndTellsDbtsOverlapsFromItsOwn() {
        sql("""
            create schema analytics;
            create table analytics.s (id int, v int, dbt_scd_id varchar, dbt_updated_at timestamp(6), dbt_valid_from timestamp(6), dbt_valid_to timestamp(6));
            insert into analytics.s values
                (1, 0, 'a', null, timestamp '2023-01-01 00:00:00', timestamp '2024-01-01 21:00:00'), (1, 1, 'b', null, timestamp '2024-01-01 20:00:00', null)""");
        source("id int, v int", "(1, 2)");
        snapshot(CHECK_ALL);
        assertThat(fails("snapshot -DasOf=2024-01-01T14:00")).contains("set time_zone");

        snapshot(CHECK_ALL + " time_zone='Asia/Shanghai'");
        succeeds("snapshot -DasOf=2024-01-01T14:00");

        assertRows("select dbt_valid_from from analytics.s where v = 2", "2024-01-01 22:00:00");
        assertThat(succeeds("audit")).contains("from before this plugin wrote the table: 1 row (id=1) overlap");
        sql("update analytics.s set dbt_valid_to = timestamp '2024-01-02 00:00:00' where v = 1");
        fails("audit");
    }
}
