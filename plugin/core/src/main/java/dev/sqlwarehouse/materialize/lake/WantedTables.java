package dev.sqlwarehouse.materialize.lake;

import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.materialize.plan.Planning;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.state.position.DynamicState;
import dev.sqlwarehouse.state.position.InputPosition;
import java.util.stream.Stream;

/** Lists the Iceberg tables that a run's refreshes will ask about, so that one statement can look them all up. */
public final class WantedTables {
    private WantedTables() {}

    /** An input that the run itself writes is left out, since its version is not known until then. */
    public static Stream<Relation> of(Planning planning) {
        Catalog catalog = planning.catalog();
        return planning.manifest().all(Model.class).stream()
                .filter(model -> planning.standsAsDynamic(model) && catalog.isBuiltInRun(model.relation()))
                .flatMap(model -> Stream.concat(
                        Settlement.tablesOf(planning, model.relation()).stream()
                                .filter(table -> isTable(catalog, table)),
                        inputsOf(planning, model).filter(input -> !catalog.isBuiltInRun(input))));
    }

    public static boolean isTable(Catalog catalog, Relation relation) {
        return catalog.existing(relation)
                .filter(present -> present.kind() == RelationKind.TABLE)
                .isPresent();
    }

    private static Stream<Relation> inputsOf(Planning planning, Model model) {
        DynamicState last = planning.positions().ofDynamic(model.relation()).get();
        return planning.readInPlanning(model).stream()
                .filter(input ->
                        last.input(input.id()).flatMap(InputPosition::version).isPresent())
                .map(Planning::relationOf);
    }
}
