package dev.sqlwarehouse.report.site;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.project.ChartDefinition;
import java.util.List;
import java.util.Map;

/**
 * Holds a chart with its rows, or with the reason why it has none.
 *
 * @param columns the names in {@code header} that play each role
 * @param truncated whether the limit left rows out
 */
record Chart(
        ChartDefinition definition,
        List<String> header,
        Map<ChartDefinition.Role, List<String>> columns,
        List<Row> rows,
        boolean truncated,
        String lack,
        boolean isFaulty) {
    static Chart lacking(ChartDefinition definition, String reason) {
        return new Chart(definition, List.of(), Map.of(), List.of(), false, reason, false);
    }

    /** Returns a chart that someone should look at, since building alone may not mend it. */
    static Chart faulty(ChartDefinition definition, String reason) {
        return new Chart(definition, List.of(), Map.of(), List.of(), false, "No data: " + reason, true);
    }
}
