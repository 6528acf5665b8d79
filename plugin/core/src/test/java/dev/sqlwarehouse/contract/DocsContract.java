package dev.sqlwarehouse.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What the site reads from an engine: columns, results and the rows of charts. */
interface DocsContract extends OnEngine {
    @Test
    @Variant
    default void theSiteHasStoredColumnsResultsAndChartRowsThoughASourceIsAbsent() {
        source("region varchar, amount integer", "('north', 5), ('north', 7), ('south', 1), ('west', 0)");
        model("m", "materialized='table'", FROM_T);
        project().write("models/m.yml", """
                models:
                  - name: m
                    charts:
                      - {title: Sales, type: bar, x: region, y: amount, aggregate: sum, where: amount > 0}
                """);
        succeeds("run");

        assertThat(succeeds("docs")).contains("Traced 2 of 2 columns");

        assertThat(project().read("./target/warehouse/site/data.js"))
                .contains("\"type\":\"integer\"", "\"status\":\"success\"", "[[\"north\",\"12\"],[\"south\",\"1\"]]");
    }
}
