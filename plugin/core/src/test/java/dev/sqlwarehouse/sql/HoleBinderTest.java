package dev.sqlwarehouse.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HoleBinderTest {
    private static final Referent ORDERS = referent("raw", "orders");
    private static final Referent ARCHIVE = referent("old", "orders");

    private static Referent referent(String schema, String name) {
        return new Referent(schema, new Relation(schema, name), schema + "." + name, name, name, name);
    }

    private static Sql bind(String text) {
        return HoleBinder.bind(Sql.of(text), List.of(ORDERS, ARCHIVE), UnaryOperator.identity());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            select * from raw.orders => select * from (ROWS) as orders
            select * from raw.orders o => select * from (ROWS) o
            select * from RAW."orders" where x => select * from (ROWS) as orders where x
            select * from a, raw.orders left join b using (id) => select * from a, (ROWS) as orders left join b using (id)
            select * from (raw.orders cross join b) => select * from ((ROWS) as orders cross join b)
            select raw.orders.id from raw.orders => select orders.id from (ROWS) as orders
            select a.from, b from raw.orders => select a.from, b from (ROWS) as orders
            select * from raw.orders, old.orders => select * from (ROWS) as __input_0, old.orders
            """)
    void fillsATableAndKeepsItsName(String written, String filled) {
        Sql sql = bind(written);

        assertThat(sql.text()).isEqualTo(written);
        assertThat(sql.fill(Map.of("raw", "(ROWS)"))).isEqualTo(filled);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select 'raw.orders' from t",
                "select 1 -- from raw.orders",
                "select * from other.raw.orders",
                "select RAW.ORDERS from t as raw",
                "select * from draw.orders"
            })
    void leavesWhatOnlyLooksLikeTheTable(String written) {
        Sql sql = bind(written);

        assertThat(sql.tablesRead()).isEmpty();
        assertThat(sql.fill(Map.of("raw", "(ROWS)"))).isEqualTo(written);
    }
}
