package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Taking a snapshot back. {@link SnapshotSimulation} holds that to a model, in every mode. */
interface RewindContract extends OnEngine {
    @Test
    default void aRewindKeepsWhatItTakesAwayAndItsReadersFollow() {
        source("id int, v varchar", "(1, 'a'), (2, 'b')");
        snapshot(CHECK_ALL + " hard_deletes='invalidate' dbt_valid_to_current=\"date '9999-12-31'\"");
        model("counted", DYNAMIC, "select v, count(*) as n from ${ref('s')} group by v");
        model(
                "gathered",
                "materialized='incremental' unique_key='dbt_scd_id' on_logic_change='rebuild'",
                "select dbt_scd_id, v from ${ref('s')}");
        succeeds("build -DasOf=2024-01-01");
        sql("delete from raw.t; insert into raw.t values (1, 'junk'), (3, 'junk')");
        succeeds("build -DasOf=2024-01-02");

        assertThat(succeeds("rewind -Dselect=s -Dto=2024-01-01"))
                .contains("2 versions to remove, 2 to open again", "pass -Dapply");
        assertRows("select count(*) from analytics.s", "4");
        String output = succeeds("rewind -Dselect=s -Dto=2024-01-01 -Dapply");
        assertRows("select v, dbt_valid_to from analytics.s", "a|9999-12-31 00:00:00", "b|9999-12-31 00:00:00");
        assertRows(
                "select v from " + output.replaceFirst("(?s).*are kept in (\\S+).*", "$1")
                        + " where dbt_valid_to = timestamp '2024-01-02 00:00:00' or v = 'junk'",
                "a",
                "b",
                "junk",
                "junk");

        assertThat(succeeds("run")).contains("rebuilt, because s was rewound");
        assertRows("select v from analytics.counted union all select v from analytics.gathered", "a", "b", "a", "b");
        assertThat(succeeds("run")).doesNotContain("rebuilt");
    }

    @Test
    @Variant
    default void aRewindNeedsASnapshotOfItsOwnAndAnInstant() {
        source("id int, v varchar", "(1, 'a')");
        snapshot(CHECK_ALL);
        assertThat(fails("rewind -Dselect=s -Dto=2024-01-01")).contains("not built yet");
        succeeds("snapshot");
        assertThat(fails("rewind -Dselect=s")).contains("-Dto=");
        assertThat(fails("rewind -Dto=2024-01-01 -Dapply")).contains("-Dselect=SNAPSHOT");
        assertThat(fails("rewind -Dselect=s -Dto=2024-01-01 -Dapply" + IN_SANDBOX))
                .contains("a sandbox never writes");
        succeeds("rewind -Dselect=s -Dto=2024-01-01 -Dapply -DdryRun");
        assertRows("select count(*) from analytics.s", "1");
    }
}
