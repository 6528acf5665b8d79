package dev.sqlwarehouse.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
    private TestProject project;

    @BeforeEach
    void createProject(@TempDir Path folder) {
        project = new TestProject(folder, TestEngine.DUCKDB);
        project.write("warehouse.yml", """
    sources: [{name: raw, schema: analytics, tables: [{name: events, identifier: landed}]}]
    models:
      - {name: stg, tags: nightly, meta: {owner: ana}}
      - {name: orders, columns: [{name: id, data_tests: [unique]}]}
    """);
        project.write("seeds/landed.csv", "id\n1");
        project.write("seeds/rates.csv", "id\n1");
        project.write("models/staging/stg.sql", "select * from ${source('raw', 'events')}");
        project.write("models/marts/orders.sql", "<@config materialized=\"table\"/>select * from ${ref('stg')}");
        project.write(
                "models/marts/report.sql",
                "<@config tags=\"nightly\"/>select * from ${ref('orders')}, ${ref('rates')}");
        project.write("tests/positive.sql", "select * from ${ref('report')}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            orders => orders unique_orders_id
            +orders => raw.events landed stg orders unique_orders_id
            1+report => orders rates report unique_orders_id positive
            stg+ => stg orders report unique_orders_id positive
            landed+2 => landed raw.events stg
            @rates => landed raw.events stg orders rates report unique_orders_id positive
            stg rates => stg rates
            tag:nightly => stg report positive
            tag:nightly,marts => report positive
            marts.* => orders report unique_orders_id positive
            shop.staging => stg
            st* => stg
            path:models/staging/ => stg
            src/main/warehouse/models/staging/stg.sql => stg
            models\\staging => stg
            rates.csv => rates
            file:stg => stg
            source:raw+1 => raw.events stg
            source:shop.raw.events => raw.events
            config.materialized:table => orders unique_orders_id
            config.materialized:incremental => ``
            config.meta.owner:ana => stg
            resource_type:seed => landed rates
            test_type:singular => positive
            test_name:unique => unique_orders_id
            """)
    void picks(String selector, String names) {
        assertThat(listed("-Dselect=\"" + selector + "\""))
                .containsExactlyInAnyOrder(names.isEmpty() ? new String[0] : names.split(" "));
    }

    @Test
    void excludingANodeExcludesItsTests() {
        assertThat(listed("-Dselect=marts -Dexclude=orders")).containsExactly("report", "positive");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            ordres => did you mean 'orders'?
            tag:nighty => did you mean 'nightly'?
            path:models/mart => did you mean 'models/marts'?
            tags:nightly => did you mean 'tag'?
            stg,rates => -Dselect="stg rates"
            stg, rates => no space before or after a comma
            x* => matches no model
            """)
    void refuses(String selector, String advice) {
        assertThat(project.fails("ls -Dselect=\"" + selector + "\"")).contains(advice);
    }

    private List<String> listed(String flags) {
        return project.succeeds("ls -Dformat=csv " + flags)
                .lines()
                .skip(1)
                .map(line -> line.substring(0, line.indexOf(',')))
                .toList();
    }
}
