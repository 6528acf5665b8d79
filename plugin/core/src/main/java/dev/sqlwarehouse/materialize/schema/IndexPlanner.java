package dev.sqlwarehouse.materialize.schema;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.IndexSpec;
import dev.sqlwarehouse.materialize.plan.BuildTarget;
import dev.sqlwarehouse.materialize.plan.Plan;
import dev.sqlwarehouse.sql.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Adds to a plan the steps that give its table the indexes that are asked for, and no others of the plugin's making. */
public record IndexPlanner(BuildTarget target) {
    public Plan addTo(Plan plan) {
        Dialect dialect = target.dialect();
        Map<String, IndexSpec> wanted = new LinkedHashMap<>();
        List<IndexSpec> declared = target.node().storage().options().indexes();
        Stream.concat(
                        declared.stream(),
                        Stream.of(plan.lookUpColumns())
                                .filter(columns -> !columns.isEmpty() && dialect.needsIndexForLookUps())
                                .filter(columns -> declared.stream().noneMatch(index -> index.looksUp(columns.get(0))))
                                .map(columns -> new IndexSpec(columns, IndexSpec.Type.BTREE, false)))
                .forEach(index -> wanted.put(index.name(target.relation()), index));
        Set<String> present = target.existing().stream()
                .flatMap(table -> table.indexes().stream())
                .map(Catalog.Index::name)
                .collect(toSet());
        List<Step> drops = present.stream()
                .filter(name -> name.startsWith(IndexSpec.PREFIX) && !wanted.containsKey(name))
                .<Step>map(name -> new Step.DropIndex(target.relation(), name))
                .toList();
        wanted.keySet().removeAll(present);
        if (wanted.isEmpty() && drops.isEmpty()) {
            return plan;
        }
        String rows = plan.preview().orElse(target.sql());
        List<Column> columns = target.staging().describe("select * from " + rows + " as t");
        List<Step> creates = new ArrayList<>();
        wanted.forEach((name, index) -> {
            List<Column> indexed = target.columnsNamed("indexes", index.columns(), columns);
            dialect.createIndex(target.relation(), name, index, indexed)
                    .map(sql -> new Step.CreateIndex(new Catalog.Index(target.relation(), name, sql)))
                    .ifPresent(creates::add);
            if (index.unique()) {
                refuseDuplicates(rows, indexed);
            }
        });
        // DuckDB cannot index a table that the same transaction has updated, so where the table stays, indexes go
        // first.
        int position = 0;
        for (int index = 0; index < plan.steps().size(); index++) {
            position = plan.steps().get(index).isDdl() ? index + 1 : position;
        }
        List<Step> steps = new ArrayList<>(plan.steps());
        steps.addAll(position, creates);
        steps.addAll(0, drops);
        return plan.withSteps(steps);
    }

    // Also where the engine has no index to do it.
    private void refuseDuplicates(String rows, List<Column> indexed) {
        String present = indexed.stream()
                .map(column -> target.dialect().name(column) + " is not null")
                .collect(joining(" and "));
        KeyChecks.duplicates(target.staging(), "(select * from " + rows + " as t where " + present + ")", indexed)
                .ifPresent(found -> {
                    throw target.refusal(
                            "indexes",
                            "a unique index would have " + found + "; nothing was written",
                            "mend the rows, or the index");
                });
    }
}
