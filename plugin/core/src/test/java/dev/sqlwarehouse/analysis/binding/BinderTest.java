package dev.sqlwarehouse.analysis.binding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.analysis.PaperWarehouse;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.sql.Sql;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderTest {
    private static Operator bind(String query, String... compared) {
        var warehouse = new PaperWarehouse();
        return Binder.bind(Sql.of(query), warehouse.describe(query), warehouse, PaperWarehouse.sizes(compared));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            select id from events where amount > 0 => Filter(events)
            select shop, avg(amount) from events group by 1 having count(*) > 1 => Filter(Aggregate(events))
            select shop, count(distinct day) from events group by shop => Aggregate(Aggregate(events))
            select shop from events union select shop from shops => Aggregate(Union(events shops))
            select id from events right join shops using (shop) => LEFT(shops events)
            select id from events as e where exists (select 1 from shops as s where s.shop = e.shop) => Apply(events shops)
            select id, rank() over (partition by shop order by day) from events => Window(events)
            with big as (select id from events where amount > 9) select id from big limit 3 => Sort(Filter(events))
            """)
    void turnsAQueryIntoOperators(String query, String shape) {
        assertThat(PaperWarehouse.shape(bind(query))).isEqualTo(shape);
    }

    @Test
    void aggregatesALargeInputBeforeItMeetsASmallOne() {
        assertThat(PaperWarehouse.shape(
                        bind("select town, sum(amount) from events join shops using (shop) group by town")))
                .isEqualTo("Aggregate(INNER(Aggregate(events) shops))");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            select town, median(amount) from events join shops using (shop) group by town => a median of medians is no median
            select town, sum(amount * town) from events join shops using (shop) group by town => the value needs both sides
            select town, sum(1 / amount) from events join shops using (shop) group by town => it may fail on a row that the join drops
            select town, count(*) from shops left join events using (shop) group by town => a shop without events counts once
            """)
    void leavesAnAggregateAboveTheJoin(String query, String since) {
        assertThat(PaperWarehouse.shape(bind(query))).as(since).doesNotContain("Aggregate(events)");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            with recursive r as (select id from events) select id from r => Opaque()
            select id from events order by id collate "de" => Opaque()
            select n from (select count(*) as n from events tablesample bernoulli (1)) as s where n > 1 => Filter(Opaque())
            """)
    void leavesOpaqueOnlyTheBlockThatItCannotBindExactly(String query, String shape) {
        assertThat(PaperWarehouse.shape(bind(query))).isEqualTo(shape);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            select id, random() from events => true
            select id, my_rate(amount) from events => true
            select id from events where day in (select day from undeclared) => true
            select id, abs(amount) as now from events => false
            """)
    void marksWhatMayChangeWhileTheInputsDoNot(String query, boolean isVolatile) {
        assertThat(bind(query).hasVolatilePart()).isEqualTo(isVolatile);
    }
}
