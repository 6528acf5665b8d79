package dev.sqlwarehouse.analysis.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.analysis.PaperWarehouse;
import dev.sqlwarehouse.analysis.binding.Dependencies;
import dev.sqlwarehouse.analysis.refresh.RebuildReason.Event;
import dev.sqlwarehouse.analysis.refresh.RebuildReason.Plain;
import dev.sqlwarehouse.analysis.refresh.RefreshDecision.Rebuild;
import dev.sqlwarehouse.analysis.refresh.RefreshDecision.Scope;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.HoleBinder;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefreshDesignTest {
    private static final String TOTALS = "select shop, sum(amount) from events group by shop";
    private static final String OVERALL_RANK = "select id, shop, rank() over (order by amount) from events";
    private static final RefreshFacts NEW_EVENTS = RefreshFacts.ofChanged(Set.of("events"));

    private static RefreshDesign design(
            String query, boolean atAnyCost, Optional<String> refreshKey, String... compared) {
        return designer(query, atAnyCost, refreshKey, compared).design();
    }

    private static RefreshDesigner designer(
            String query, boolean atAnyCost, Optional<String> refreshKey, String... compared) {
        return designer(query, atAnyCost, false, refreshKey, compared);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
    row_number() over (partition by shop order by day) as n from events) as r where n = 1 => 1
    rank() over (partition by shop order by day) as n from events) as r where id > 0 and n < 4 => 1
    row_number() over (partition by shop order by day) as n from events) as r where n > 1 => 0
    row_number() over (partition by shop order by day) as n from events) as r where n = 1 or id = 2 => 0
    row_number() over (partition by shop order by day) + 1 as n from events) as r where n = 2 => 0
    dense_rank() over (partition by shop order by day) as n from events) as r where id = 1 => 0
    row_number() over (partition by shop order by day) as n, count(*) over (partition by shop) as m from events) as r where n = 1 => 0
    """)
    void keepsTheFirstRowsOfAWindowOnlyWhereNoLaterOneCounts(String rest, int tables) {
        RefreshDesign design = designer("select * from (select id, shop, " + rest, false, true, Optional.empty())
                .design();

        assertThat(design.auxiliary())
                .filteredOn(design.rules()::keepsFirstRows)
                .hasSize(tables);
    }

    private static RefreshDesigner designer(
            String query, boolean atAnyCost, boolean keepsFirstRows, Optional<String> refreshKey, String... compared) {
        var warehouse = new PaperWarehouse();
        Sql sql = HoleBinder.bind(
                Sql.of(query.replace("events", "raw.events")),
                List.of(new Referent(
                        "events", new Relation("raw", "events"), "raw.events", "raw.events", "events", "events")),
                UnaryOperator.identity());
        var options = new RefreshOptions(
                refreshKey.map(name -> new RefreshOptions.Key(new Column(name, SqlType.BIGINT), Location.NONE)),
                atAnyCost,
                true,
                keepsFirstRows,
                false,
                Optional.empty());
        return new RefreshDesigner(
                sql,
                warehouse.describe(query),
                warehouse,
                Dependencies.of(sql, warehouse),
                PaperWarehouse.sizes(compared),
                options);
    }

    private static RefreshDesign design(String query, String... compared) {
        return design(query, false, Optional.empty(), compared);
    }

    private static RefreshDecision decide(String query, RefreshFacts facts) {
        return new RefreshPolicy(design(query)).decide(facts);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            select id from events where amount > 0 => adds and removes the changed rows of the table
            select shop, sum(amount) from events group by shop => adds to the partial aggregates by shop, then adds and removes the changed rows of the table
            select shop, median(amount) from events group by shop => recomputes the changed keys of the table by shop
            select id, shop, rank() over (partition by shop order by day) from events => recomputes the changed keys of the table by shop
            select shop, sum(amount) from events group by 1 order by 2 limit 3 => adds to the partial aggregates by shop, then computes the table again from few rows
            select id from events limit 3 => rebuilds the table, since it has a limit
            select id from events order by amount limit 3 => adds and removes the changed rows of an auxiliary table, then computes the table again from few rows
            select day, sum(amount) from events group by rollup (day, shop) => adds to the partial aggregates by day, shop, then computes the table again from few rows
            select id from events where day > current_date => adds and removes the changed rows of the table
            select id, town from events full join shops using (shop) => adds and removes the changed rows of the table
            select median(amount) from events => rebuilds the table, since it has an aggregate over all rows
            select id, random() from events => rebuilds the table, since it uses random()
            select id from shops left join events on day > town => rebuilds the table, since it has an outer join that no equality ties
            """)
    void followsANewEventAsFarAsItCan(String query, String outline) {
        assertThat(RefreshOutline.of(design(query), "events")).startsWith(outline);
    }

    @Test
    void copiesASmallComparedInputAndKeepsDigestsOfALargeOne() {
        assertThat(design("select id, town from events join shops using (shop)", "shops")
                        .auxiliary())
                .extracting(PaperWarehouse::shape)
                .containsExactly("shops");
        assertThat(design("select shop, median(amount) from events group by shop", "events")
                        .auxiliary())
                .extracting(PaperWarehouse::shape)
                .containsExactly("Digest(events)");
    }

    @Test
    void keepsNothingWhereComparingCostsMoreThanTheQuery() {
        RefreshDesign design = design("select id from events where amount > 0", "events");

        assertThat(design.auxiliary()).isEmpty();
        assertThat(new RefreshPolicy(design).foresee("events").describe()).startsWith("full: finding the changed rows");
    }

    @Test
    void reliesOnARefreshKeyOnlyWhereTheQueryWouldBeRebuilt() {
        assertThat(PaperWarehouse.shape(
                        design(OVERALL_RANK, false, Optional.of("shop")).root()))
                .isEqualTo("Opaque(events)");
        assertThat(PaperWarehouse.shape(
                        design(TOTALS, false, Optional.of("shop")).root()))
                .isEqualTo("Aggregate(events)");
        assertThat(new RefreshPolicy(design("select shop, random() from events", false, Optional.of("shop")))
                        .forcedRebuild())
                .isPresent();
    }

    @Test
    void decidesByWhatHasChanged() {
        RefreshFacts nothing = RefreshFacts.ofChanged(Set.of("shops"));
        RebuildReason late = Event.ROWS_LATE.of("events");

        assertThat(decide(TOTALS, nothing)).isEqualTo(new RefreshDecision.Unchanged());
        assertThat(decide(TOTALS, NEW_EVENTS)).isEqualTo(new RefreshDecision.Incremental());
        assertThat(decide(TOTALS, nothing.staleFor(Optional.of(Plain.SQL_CHANGED))))
                .isEqualTo(new Rebuild(Plain.SQL_CHANGED, Scope.FROM_NOTHING));
        assertThat(decide(TOTALS, NEW_EVENTS.with(RefreshFacts.Auxiliary.LOST)))
                .isEqualTo(new Rebuild(Plain.AUXILIARY_LOST, Scope.FROM_NOTHING));
        assertThat(decide(TOTALS, NEW_EVENTS.lackingDelta("events", late).with(RefreshFacts.Auxiliary.LARGE)))
                .isEqualTo(new Rebuild(late, Scope.TABLE_ALONE));
        assertThat(decide("select id, random() from events", nothing)).isNotEqualTo(new RefreshDecision.Unchanged());
    }

    @Test
    void refusesWhatTheIncrementalModeCannotFollow() {
        assertThat(designer(OVERALL_RANK, true, Optional.empty()).obstacleAtAnySize())
                .isPresent();
        assertThat(designer("select town, rank() over (order by town) from shops", true, Optional.empty())
                        .obstacleAtAnySize())
                .isPresent();
        assertThat(designer("select sum(amount) from events", true, Optional.empty(), "events")
                        .obstacleAtAnySize())
                .isEmpty();
        assertThat(designer(
                                "select id from events where amount > (select median(town) from shops)",
                                true,
                                Optional.empty())
                        .obstacleAtAnySize())
                .isEmpty();
    }
}
